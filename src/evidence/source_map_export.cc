#include "evidence/source_map_export.h"

#include <algorithm>
#include <optional>

namespace smart_tests {

std::vector<MappedFile> mapped_files_of(const DependencyGraph& graph, MapScope scope,
                                        std::span<const Instant> edited_at) {
  const FileTable& files = graph.files();
  std::vector<std::optional<std::uint32_t>> index_in_map(files.size());
  std::uint32_t count = 0;
  for (const FileId file : files.ids()) {
    if (scope == MapScope::with_change || !files[file].is_only_in_change) index_in_map[file] = count++;
  }
  std::vector<MappedFile> mapped;
  mapped.reserve(count);
  for (const FileId file : files.ids()) {
    if (!index_in_map[file]) continue;
    MappedFile& each = mapped.emplace_back(MappedFile{.path = files[file].path, .edited_at = edited_at[file]});
    each.uses.reserve(graph.dependencies_of(file).size());
    for (const auto& edge : graph.dependencies_of(file)) {
      if (const auto used = index_in_map[edge.file]; used && edge.kind != EdgeKind::mention)
        (edge.kind == EdgeKind::visit ? each.visits : each.uses).push_back(*used);
    }
    std::ranges::sort(each.uses);
    std::ranges::sort(each.visits);
    if (files[file].is_only_in_change) continue;
    for (const auto tag : files[file].summary.tags()) each.tags.emplace_back(tag);
  }
  return mapped;
}

}  // namespace smart_tests
