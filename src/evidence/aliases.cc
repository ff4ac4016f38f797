#include "evidence/aliases.h"

#include <span>

#include "base/sorted.h"
#include "base/text.h"
#include "domain/file_names.h"

namespace smart_tests {
namespace {

// An alias that more folders define, such as `@/*`, is one that each package has for itself.
constexpr std::size_t k_most_definitions_of_a_shared_alias = 4;

void add_paths(std::string_view import, std::string_view folder, std::span<const std::string_view> aliases,
               std::vector<std::string>& paths) {
  for (const auto alias : aliases) {
    const auto pattern = before_first(alias, "\t");
    const auto start = before_first(pattern, "*");
    const auto end = pattern.contains('*') ? pattern.substr(start.size() + 1) : "";
    auto middle = import.substr(start.size());
    if (pattern.contains('*') ? !middle.ends_with(end) : !middle.empty()) continue;
    middle.remove_suffix(end.size());
    paths.push_back(normal_path(fmt::format("./{}/{}", folder, replace_all(after_last(alias, "\t"), "*", middle))));
  }
}

}  // namespace

Aliases::Aliases(const FileTable& files) {
  for (const FileId file : files.ids()) {
    for (const auto alias : files[file].summary.aliases()) {
      const auto start = alias.substr(0, alias.find_first_of("*\t"));
      by_start_[start][folder_of(files[file].path)].push_back(alias);
      shapes_.emplace_back(start.size(), start.empty() ? '\0' : start.back());
    }
  }
  sort_unique(shapes_);
}

// The nearest manifest above the importer decides. Without one, the alias is a package's name, or comes from a
// configuration that the importer's own one extends.
std::vector<std::string> Aliases::paths_for(std::string_view import, std::string_view importer) const {
  std::vector<std::string> paths;
  for (const auto& [length, last] : shapes_) {
    if (length > import.size()) break;
    if (length > 0 && import[length - 1] != last) continue;
    const auto found = by_start_.find(import.substr(0, length));
    if (found == by_start_.end()) continue;
    const ByFolder& by_folder = found->second;
    auto above = folder_of(importer);
    while (!above.empty() && !by_folder.contains(above)) above = folder_of(above);
    if (by_folder.contains(above)) {
      add_paths(import, above, by_folder.at(above), paths);
    } else if (by_folder.size() <= k_most_definitions_of_a_shared_alias) {
      for (const auto& [folder, aliases] : by_folder) add_paths(import, folder, aliases, paths);
    }
  }
  return paths;
}

}  // namespace smart_tests
