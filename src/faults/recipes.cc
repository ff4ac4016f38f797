#include "faults/recipes.h"

#include <algorithm>
#include <map>

#include "base/digest.h"
#include "base/sorted.h"
#include "base/text.h"
#include "domain/file_names.h"
#include "domain/rules.h"
#include "evidence/file_kinds.h"

namespace smart_tests {
namespace {

// A larger commit is a merge of many changes, or a reformatting.
constexpr std::size_t k_most_files = 60;

// A `testing.py` outside the tests is a part of the product.
bool belongs_to_tests(std::string_view path) {
  return is_among_tests(path) || !test_of_snapshot(path).empty() ||
         (is_source_file(path) && is_named_as_test(path) && !base_name(path).starts_with("test"));
}

void add_file(const FileChange& file, PastChange& change) {
  for (const auto& path : {file.path, file.path_to}) {
    if (path != k_no_file && !path.empty()) (belongs_to_tests(path) ? change.tests : change.others).push_back(path);
  }
  change.rewrites_tests |= file.lines_deleted > 0 && belongs_to_tests(file.path);
}

}  // namespace

std::string FaultRecipe::id() const {
  return digest_of({std::to_string(static_cast<int>(kind)), change.commit, file, text}).substr(0, 16);
}

std::string FaultRecipe::describe() const {
  if (kind == FaultKind::mutation) return "a mutation of " + file;
  if (kind == FaultKind::part) return fmt::format("a part of {:.10} undone", change.commit);
  return fmt::format("{:.10} {}", change.commit, kind == FaultKind::undone ? "undone" : "without its edits to tests");
}

bool is_product_code(std::string_view path) {
  static const Rules k_usual_rules;
  return is_source_file(path) && !belongs_to_tests(path) && !is_for_people(path) && !folder_set_up_by(path) &&
         !is_installed_package(path) && k_usual_rules.run_all_trigger(std::array{std::string(path)}).empty();
}

std::vector<PastChange> past_changes(std::span<const Commit> commits) {
  std::vector<PastChange> changes;
  for (std::size_t age = 0; age < commits.size(); ++age) {
    if (commits[age].parents.empty()) continue;
    const Parent& parent = commits[age].parents.front();
    if (parent.changes.size() > k_most_files) continue;
    PastChange change{.commit = commits[age].hash, .parent = parent.hash, .age = age};
    for (const auto& file : parent.changes) add_file(file, change);
    sort_unique(change.tests);
    sort_unique(change.others);
    if (std::ranges::any_of(change.others, is_product_code)) changes.push_back(std::move(change));
  }
  return changes;
}

std::vector<FaultRecipe> recipes_of(FaultKind kind, std::span<const PastChange> changes) {
  std::vector<FaultRecipe> recipes;
  for (const auto& change : changes) {
    // If a commit broke a test, then its author has had to rewrite that test.
    if (kind == FaultKind::without_tests ? change.rewrites_tests : !change.tests.empty())
      recipes.push_back({.kind = kind, .change = change});
  }
  return recipes;
}

std::vector<FaultRecipe> take_period(std::vector<FaultRecipe>& recipes, std::size_t span) {
  const auto end = std::ranges::find_if(
      recipes, [&](const FaultRecipe& recipe) { return recipe.change.age >= recipes.front().change.age + span; });
  std::vector<FaultRecipe> period(std::make_reverse_iterator(end), recipes.rend());
  recipes.erase(recipes.begin(), end);
  return period;
}

std::vector<std::string> busiest_code(std::vector<std::string> files, std::span<const PastChange> changes) {
  std::map<std::string_view, int> edits;
  for (const auto& change : changes) {
    for (const auto& path : change.others) ++edits[path];
  }
  std::erase_if(files, [](const std::string& path) { return !is_product_code(path); });
  std::ranges::stable_sort(files, std::greater<>(), [&](const std::string& path) {
    const auto found = edits.find(path);
    return found == edits.end() ? 0 : found->second;
  });
  return files;
}

std::string one_hunk_of(std::string_view patch, std::string_view seed) {
  std::vector<std::string> hunks;
  std::string header;
  bool is_in_header = false;
  for (const auto line : split(patch.substr(0, patch.rfind('\n')), "\n")) {
    if (line.starts_with("diff --git ")) {
      header.clear();
      is_in_header = true;
    } else if (line.starts_with("@@ ")) {
      hunks.push_back(header);
      is_in_header = false;
    }
    (is_in_header || hunks.empty() ? header : hunks.back()).append(line).append("\n");
  }
  return hunks.size() < 2 ? "" : hunks[stable_hash(seed) % hunks.size()];
}

}  // namespace smart_tests
