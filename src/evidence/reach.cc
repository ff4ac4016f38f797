#include "evidence/reach.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <queue>

#include "base/sorted.h"
#include "evidence/file_kinds.h"

namespace smart_tests {
namespace {

// A file passes this share of its score on to its users, if it has few dependencies. A file with many, such as a
// package's index, passes on less, because its users need only a few of them.
constexpr float k_decay = 0.5F;
constexpr float k_few_dependencies = 4;
// The share of an edge's strength that counts if the user names nothing that was edited.
constexpr float k_names_no_edit = 0.5F;
// Python runs a package's `__init__.py` for every module in it, so that says little about any one of them.
constexpr float k_module_of_package = 0.25F;
// A chain is not followed below this score.
constexpr float k_lowest_score = 0.002F;

// The graph's edges turned round, so that the `file` of each is the user.
class Users {
 public:
  explicit Users(const DependencyGraph& graph) : first_(graph.files().size() + 1) {
    for (const FileId user : graph.files().ids()) {
      for (const auto& edge : graph.dependencies_of(user)) ++first_[edge.file];
    }
    std::partial_sum(first_.begin(), first_.end(), first_.begin());
    edges_.resize(first_.back());
    for (const FileId user : graph.files().ids()) {
      for (const auto& edge : graph.dependencies_of(user))
        edges_[--first_[edge.file]] = {.file = user, .strength = edge.strength, .kind = edge.kind};
    }
  }

  [[nodiscard]] std::span<const Edge> of(FileId file) const {
    return std::span(edges_).subspan(first_[file], first_[file + 1] - first_[file]);
  }

 private:
  std::vector<Edge> edges_;
  std::vector<std::size_t> first_;
};

bool is_like_an_import(const Edge& edge) {
  return edge.kind >= EdgeKind::implicit;
}

// The score of a direct user of a changed file.
float first_step(const DependencyGraph& graph, const Edge& user, const FileDiff& diff) {
  if (diff.edited_names.empty()) return user.strength;
  const auto terms = graph.files()[user.file].summary.terms();
  float names_an_edit = 0;
  for (const auto& [term, weight] : diff.edited_names) {
    if (!sorted_contains(terms, term)) continue;
    // Without an import, the name may mean some other file's definition.
    const auto* name = graph.names().find(term);
    const float specificity = name != nullptr ? name->specificity : 0;
    names_an_edit = std::max(names_an_edit, weight * (is_like_an_import(user) ? 1 : specificity));
  }
  return 1 - ((1 - names_an_edit) * (1 - (k_names_no_edit * user.strength)));
}

std::vector<Edge> direct_users(const FileTable& files, const Users& users, FileId changed) {
  std::vector found(users.of(changed).begin(), users.of(changed).end());
  const auto package = python_package_of(files[changed].path);
  for (const FileId file : package ? files.starting_with(*package) : FileIds()) {
    if (file != changed && files[file].path.ends_with(".py"))
      found.push_back({.file = file, .strength = k_module_of_package, .kind = EdgeKind::implicit});
  }
  return found;
}

float share_passed_on(const DependencyGraph& graph, FileId file) {
  float dependencies = 0;
  for (const auto& edge : graph.dependencies_of(file)) dependencies += edge.strength;
  return k_decay / std::sqrt(std::max(1.0F, dependencies / k_few_dependencies));
}

}  // namespace

// This is Dijkstra's search, for the largest product in place of the smallest sum.
std::vector<Reach> reach_scores(const DependencyGraph& graph, std::span<const FileDiff> diffs) {
  const Users users(graph);
  std::vector<Reach> found(graph.files().size());
  std::priority_queue<std::pair<float, FileId>> strongest;
  const auto offer = [&](const Edge& user, FileScore score, FileId used, std::uint32_t steps_before) {
    if (score.value <= std::max(found[user.file].score.value, k_lowest_score)) return;
    found[user.file] = {.score = score,
                        .steps = steps_before + (user.kind == EdgeKind::visit ? 2 : 1),
                        .imports = is_like_an_import(user),
                        .next = used};
    strongest.emplace(score.value, user.file);
  };
  for (const auto& diff : diffs) {
    for (const auto& user : direct_users(graph.files(), users, diff.file))
      offer(user, {.value = first_step(graph, user, diff), .changed = diff.file}, diff.file, 0);
  }
  while (!strongest.empty()) {
    const auto [score, file] = strongest.top();
    strongest.pop();
    const Reach from = found[file];
    if (score < from.score.value) continue;
    const float passed_on = score * share_passed_on(graph, file);
    for (const auto& user : users.of(file))
      offer(user, {.value = passed_on * user.strength, .changed = from.score.changed}, file, from.steps);
  }
  return found;
}

}  // namespace smart_tests
