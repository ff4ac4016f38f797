#include "select/changed_tests.h"

#include <re2/re2.h>

#include <algorithm>

#include "base/error.h"
#include "base/glob.h"
#include "base/sorted.h"
#include "base/text.h"
#include "domain/file_names.h"
#include "domain/test_patterns.h"
#include "evidence/affected_files.h"
#include "evidence/file_kinds.h"
#include "select/test_files.h"

namespace smart_tests {
namespace {

std::string reason_for(const DependencyChain& chain, const SourceMap& map) {
  const std::string& changed = map.files[chain.changed].path;
  if (chain.page == chain.changed) return fmt::format("visits the page of {}, which changed", changed);
  if (chain.page)
    return fmt::format("visits the page of {}, which uses {}, which changed", map.files[*chain.page].path, changed);
  if (chain.next == chain.changed) return fmt::format("imports {}, which changed", changed);
  return fmt::format("imports {} through {}, and that changed", changed, map.files[chain.next].path);
}

// Sets the reason of each test that a path rule ties to a changed file. Gives the changed files that the rules account
// for, sorted.
std::vector<std::string> apply_path_rules(const Plan& plan, const PatternTable& rules,
                                          std::span<const std::string> changed, std::vector<std::string>& reasons) {
  std::vector<std::string> ruled;
  for (const auto& rule : rules) {
    const std::size_t before = ruled.size();
    std::ranges::copy_if(changed, std::back_inserter(ruled), [&](const std::string& path) {
      return path == rule.first || path_rule_matches(rule.first, path);
    });
    if (ruled.size() == before) continue;
    const TestPatterns tests(rule.second);
    bool leads_somewhere = tests.empty();
    for (const Rank rank : plan.all()) {
      if (tests.touching(plan.tests[rank].path).empty()) continue;
      reasons[rank] = fmt::format("a path rule ties it to {}, which changed", ruled[before]);
      leads_somewhere = true;
    }
    if (!leads_somewhere) ruled.resize(before);
  }
  sort_unique(ruled);
  return ruled;
}

// A test file that none of the candidates uses is deleted, filtered out or of another suite. A name such as
// `testing.py` or `test_utils.go` proves less, so the rule is narrower than the one for what may be a test.
bool belongs_to_other_tests(const std::string& path) {
  static const RE2 k_test(
      R"(test_\w+\.py|.*(_test\.(py|go|rb|cc|cpp|dart|exs)|_spec\.rb|\.(test|spec|cy)\.[cm]?[jt]sx?)|)"
      R"(\w+(Tests?|IT|Spec)\.(java|kt|scala|groovy|cs|php|swift))");
  return RE2::FullMatch(base_name(path), k_test) || !test_of_snapshot(path).empty();
}

void widen(const Plan& plan, std::span<const std::string> harmless, ChangedTests& found) {
  for (const Rank rank : plan.all()) {
    std::string& reason = found.reasons[rank];
    if (reason.empty() && !harmless.empty() && lower(plan.tests[rank].path.text()).contains("version"))
      reason = fmt::format("it may check the project's version, and {} changed", harmless.front());
    if (reason.empty() && !found.unaccounted.empty())
      reason = fmt::format("{} changed, and nothing shows which tests depend on it", found.unaccounted.front());
  }
}

// Gives the reasons, and the unmapped files.
ChangedTests tests_that_import(const Plan& plan, std::span<const std::vector<const MappedFile*>> files,
                               const SourceMap& map, std::span<const std::string> changed) {
  ChangedTests found{.reasons = std::vector<std::string>(plan.tests.size())};
  auto mapped = apply_path_rules(plan, map.rules.paths, changed, found.reasons);
  const auto chains = chains_to(map, changed);
  std::vector<std::uint32_t> test_files;
  for (const Rank rank : plan.all()) {
    std::string& reason = found.reasons[rank];
    for (const MappedFile* file : files[rank]) {
      test_files.push_back(static_cast<std::uint32_t>(file - map.files.data()));
      if (const auto& chain = chains[test_files.back()]) reason = reason_for(*chain, map);
    }
    const std::string own = files[rank].size() == 1 ? files[rank].front()->path : plan.tests[rank].path.file();
    if (sorted_contains(changed, own)) {
      reason = "its own file changed";
      mapped.push_back(own);
    }
    if (reason.empty() && files[rank].empty() && !changed.empty())
      reason = "its source was not found, so any change may reach it";
  }
  sort_unique(mapped);
  found.unmapped = changes_without_tests(map, changed, std::move(test_files));
  std::erase_if(found.unmapped, [&](const std::string& path) { return sorted_contains(mapped, path); });
  return found;
}

// A module beside those that tests import may be loaded by a computed name.
bool lies_among_used_files(const Plan& plan, std::span<const std::vector<const MappedFile*>> files,
                           const SourceMap& map, const std::string& path) {
  std::vector<std::string> neighbours;
  for (const auto& file : map.files) {
    if (folder_of(file.path) == folder_of(path) && is_source_file(file.path)) neighbours.push_back(file.path);
  }
  return tests_that_import(plan, files, map, neighbours).unmapped.size() < neighbours.size();
}

}  // namespace

ChangedTests changed_tests(const Plan& plan, std::span<const std::vector<const MappedFile*>> files,
                           const SourceMap& map, std::span<const std::string> changed,
                           std::span<const std::string> harmless) {
  ChangedTests found = tests_that_import(plan, files, map, changed);
  std::ranges::copy_if(found.unmapped, std::back_inserter(found.unaccounted), [&](const std::string& path) {
    return !sorted_contains(harmless, path) && !is_for_people(path) && !belongs_to_other_tests(path);
  });
  widen(plan, harmless, found);
  return found;
}

void apply_impact(Plan& plan, const Impact& impact, const Change& change, const Rules& rules,
                  const std::optional<SourceMap>& map) {
  ChangedTests found{.reasons = std::vector<std::string>(plan.tests.size())};
  std::vector<std::vector<const MappedFile*>> files;
  if (map && !impact.untraced.empty()) {
    files = files_of_tests(plan, *map);
    found = tests_that_import(plan, files, *map, impact.untraced);
  }
  const auto ruled = apply_path_rules(plan, rules.paths, change.paths, found.reasons);
  widen(plan, change.harmless, found);
  plan.traces = impact.traces;
  plan.unaccounted = impact.unaccounted;
  std::ranges::copy_if(impact.untraced, std::back_inserter(plan.unaccounted), [&](const std::string& path) {
    return !map || (contains(found.unmapped, path) && lies_among_used_files(plan, files, *map, path));
  });
  std::erase_if(plan.unaccounted,
                [&](const std::string& path) { return sorted_contains(ruled, path) || belongs_to_other_tests(path); });
  for (const Rank rank : plan.all()) {
    RankedTest& test = plan.tests[rank];
    if (!sorted_contains(impact.unaffected, test.path)) continue;
    test.is_unaffected = found.reasons[rank].empty();
    if (!test.is_unaffected && test.priority == Priority::normal) test.reason = std::move(found.reasons[rank]);
  }
}

void allow_for_other_files(Plan& plan, const Change& change, const Rules& rules) {
  auto others = change.paths_that_matter();
  std::erase_if(others, [](const std::string& path) {
    return is_source_file(path) || is_for_people(path) || belongs_to_other_tests(path);
  });
  std::vector<std::string> reasons(plan.tests.size());
  const auto ruled = apply_path_rules(plan, rules.paths, others, reasons);
  for (const Rank rank : plan.all()) {
    if (!reasons[rank].empty()) plan.tests[rank].score = 0;
  }
  if (plan.traces.empty()) std::ranges::set_difference(others, ruled, std::back_inserter(plan.unaccounted));
}

ChangedTests traced_tests(const Plan& plan) {
  ChangedTests found{.unmapped = plan.unaccounted, .unaccounted = plan.unaccounted};
  for (const auto& test : plan.tests) {
    // The ranking's reason starts with what the trace shows.
    const std::string reason = test.reason.empty() ? "the change may affect it" : test.reason.value();
    found.reasons.push_back(test.is_unaffected ? "" : reason);
  }
  widen(plan, {}, found);
  return found;
}

}  // namespace smart_tests
