#include <algorithm>
#include <cmath>
#include <queue>

#include "base/sorted.h"
#include "relevance/reference_graph.h"
#include "relevance/signals.h"

namespace smart_tests {
namespace {

// What a file passes on to its users, if it uses few others. One that gathers many, such as a package's index, says
// little about each.
constexpr float k_passed_on = 0.5F;
constexpr float k_few_uses = 4;
// For the user of a changed file that names nothing that was edited.
constexpr float k_untouched = 0.5F;
constexpr float k_faintest = 0.002F;

float first_step(const ReferenceGraph& graph, const Reference& reference, const SourceFile& user,
                 const FileDiff& diff) {
  if (diff.touched.empty()) return reference.strength;
  float touched = 0;
  for (const auto& [name, weight] : diff.touched) {
    if (sorted_contains(user.summary->terms, name))
      touched = std::max(touched, weight * (reference.imports ? 1 : graph.strength_of(name)));
  }
  return 1 - ((1 - touched) * (1 - (k_untouched * reference.strength)));
}

}  // namespace

void add_reach(std::span<const SourceFile> files, std::span<const FileDiff> diffs, std::span<Relevance> found) {
  const ReferenceGraph graph(files);
  std::priority_queue<std::pair<float, FileIndex>> strongest;
  const auto offer = [&](const Reference& reference, float reach, const std::string& changed, std::uint32_t steps) {
    Relevance& user = found[reference.user];
    if (reach <= std::max(user.reach, k_faintest)) return;
    user.reach = reach;
    user.reaches = changed;
    user.steps = steps;
    user.imports = reference.imports;
    strongest.emplace(reach, reference.user);
  };
  for (const auto& diff : diffs) {
    for (const auto& reference : graph.users_of(static_cast<FileIndex>(index_in(files, diff.path))))
      offer(reference, first_step(graph, reference, files[reference.user], diff), diff.path, 1);
  }
  while (!strongest.empty()) {
    const auto [reach, file] = strongest.top();
    strongest.pop();
    if (reach < found[file].reach) continue;
    const float passed = reach * k_passed_on / std::sqrt(std::max(1.0F, graph.uses_of(file) / k_few_uses));
    for (const auto& reference : graph.users_of(file))
      offer(reference, passed * reference.strength, found[file].reaches, found[file].steps + 1);
  }
}

}  // namespace smart_tests
