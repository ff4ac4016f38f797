#include "health/diagnosis.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/error.h"
#include "base/sorted.h"
#include "base/text.h"
#include "domain/granularity.h"
#include "domain/test_patterns.h"

namespace smart_tests {
namespace {

struct SuiteRecord {
  std::size_t sessions = 0;
  std::size_t silent = 0;  // The sessions that should have results and have none.
  std::size_t subsets = 0;
  std::size_t results = 0;
  std::size_t unmatched = 0;
  std::string unmatched_example;
  std::string runners;  // Names both profiles, if a session selected with one and recorded with another.
  std::vector<std::vector<std::string_view>> lists;  // The candidates, or else the tests, of each session.
};

void add_results(const SessionRecord& record, std::span<const TestPath> candidates, SuiteRecord& suite) {
  for (const auto& report : record.reports) {
    const std::string& asked = record.subsets.empty() ? report.runner : record.subsets.front().runner;
    for (const auto& result : report.cases) {
      ++suite.results;
      if (candidates.empty() || result.status == Status::skipped || candidate_of(candidates, result.path) != nullptr)
        continue;
      if (suite.unmatched++ == 0)
        suite.unmatched_example =
            fmt::format("{}, where a candidate is {}", result.path.display(), candidates.front().display());
    }
    if (asked != report.runner) suite.runners = fmt::format("`subset {}` and `record tests {}`", asked, report.runner);
  }
}

void add_session(const SessionRecord& record, SuiteRecord& suite) {
  ++suite.sessions;
  suite.subsets += record.subsets.size();
  const bool has_results =
      std::ranges::any_of(record.reports, [](const Report& report) { return !report.cases.empty(); });
  // A planning job and an empty bin have nothing to record.
  const bool ran = record.subsets.empty() ||
                   std::ranges::any_of(record.subsets, [](const Subset& subset) { return !subset.handed.empty(); });
  if (ran && !has_results) ++suite.silent;
  std::vector<TestPath> candidates;
  std::vector<std::string_view> list;
  for (const auto& subset : record.subsets) {
    append(candidates, subset.plan->paths(subset.plan->all()));
    for (const auto& test : subset.plan->tests) list.emplace_back(test.path.text());
  }
  sort_unique(candidates);
  add_results(record, candidates, suite);
  for (const auto& report : record.subsets.empty() ? std::span(record.reports) : std::span<const Report>()) {
    for (const auto& result : report.cases) list.push_back(result.path.prefix(std::max<std::size_t>(1, record.depth)));
  }
  sort_unique(list);
  if (!list.empty()) suite.lists.push_back(std::move(list));
}

// Gives an example of an unstable test name, or "". Names count as unstable if, in each of the last three sessions, at
// least one in twenty appears in no other session.
std::string unstable_name(const SuiteRecord& suite) {
  constexpr std::size_t k_sessions = 3;
  if (suite.lists.size() < k_sessions) return "";
  std::map<std::string_view, int> times_seen;
  for (const auto& list : suite.lists) {
    for (const auto name : list) ++times_seen[name];
  }
  std::size_t unstable_sessions = 0;
  std::string_view example;
  for (const auto& list : std::span(suite.lists).last(k_sessions)) {
    const auto once = [&](std::string_view name) { return times_seen[name] == 1; };
    const auto names_seen_once = static_cast<std::size_t>(std::ranges::count_if(list, once));
    if (names_seen_once * 20 < list.size()) continue;
    ++unstable_sessions;
    example = *std::ranges::find_if(list, once);
  }
  return unstable_sessions == k_sessions ? TestPath::from_canonical(example).display() : "";
}

void check_suite(const std::string& name, const SuiteRecord& suite, const std::map<std::string, SuiteRecord>& all,
                 std::vector<Finding>& findings) {
  const auto only_records = std::ranges::find_if(
      all, [](const auto& other) { return other.second.subsets == 0 && other.second.results > 0; });
  if (suite.subsets > 0 && suite.results == 0 && only_records != all.end()) {
    findings.push_back(
        {.check = "suite-names",
         .problem = fmt::format("suite '{}' gets subsets and no results, while '{}' gets results and no subsets", name,
                                only_records->first),
         .cure = "give `subset` and `record tests` the same session, or the same --test-suite"});
  } else if (suite.silent * 4 > suite.sessions && (suite.silent > 1 || suite.results == 0)) {
    findings.push_back({.check = "no-results",
                        .problem = fmt::format("{} of the last {} of suite '{}' have no results", suite.silent,
                                               counted(suite.sessions, "session"), name),
                        .cure = "run `record tests` also when tests fail (`if: always()` in GitHub Actions), on "
                                "reports written after `record build`"});
  }
  if (!suite.runners.empty()) {
    findings.push_back(
        {.check = "runners",
         .problem = fmt::format("a session of suite '{}' used different runner profiles: {}", name, suite.runners),
         .cure = "use the same profile for both"});
  }
  if (suite.unmatched * 20 > suite.results) {
    findings.push_back({.check = "unmatched",
                        .problem = fmt::format("{} of {} in suite '{}' match no candidate, such as {}", suite.unmatched,
                                               counted(suite.results, "result"), name, suite.unmatched_example),
                        .cure = "list every test that runs, and call `record tests` in the runner's folder or name "
                                "that with --base; --report-paths shows how results are named"});
  }
  if (const std::string example = unstable_name(suite); !example.empty()) {
    findings.push_back(
        {.check = "unstable-ids",
         .problem = fmt::format(
             "suite '{}' has unstable test ids: each session has names that no other has, such as {}", name, example),
         .cure = "keep times, addresses and random values out of test names, or select whole files with the `file` "
                 "profile"});
  }
}

// The paths of all candidates and results, without repeats.
std::vector<TestPath> tests_of(std::span<const SessionRecord> sessions) {
  std::set<TestPath> tests;
  for (const auto& record : sessions) {
    for (const auto& subset : record.subsets) {
      for (const auto& test : subset.plan->tests) tests.insert(test.path);
    }
    for (const auto& report : record.reports) {
      for (const auto& result : report.cases) tests.insert(result.path);
    }
  }
  return {tests.begin(), tests.end()};
}

}  // namespace

std::vector<Finding> diagnose_sessions(std::span<const SessionRecord> sessions) {
  std::map<std::string, SuiteRecord> suites;
  for (const auto& record : sessions) {
    if (!record.session.uid.empty()) add_session(record, suites[record.session.suite]);
  }
  std::vector<Finding> findings;
  for (const auto& [name, suite] : suites) check_suite(name, suite, suites, findings);
  return findings;
}

std::vector<Finding> diagnose_tags(const PatternTable& tags, std::span<const std::string> files,
                                   std::span<const SessionRecord> sessions) {
  const auto tests = tests_of(sessions);
  if (tests.empty()) return {};
  std::vector<Finding> findings;
  for (const auto& [tag, texts] : tags) {
    const TestPatterns patterns(texts);
    std::vector<bool> used(texts.size());
    for (const auto& test : tests) {
      for (const auto number : patterns.touching(test)) used[number] = true;
    }
    for (const auto& file : files) {
      for (const auto number : patterns.covering(TestPath::of_file(file))) used[number] = true;
    }
    for (std::size_t n = 0; n < texts.size(); ++n) {
      if (used[n]) continue;
      findings.push_back({.check = "unused-tag",
                          .problem = fmt::format("'{}', of the tag {}, names no file, and no test of the latest builds",
                                                 texts[n], tag),
                          .cure = "correct it in smart-tests.toml; paths count from the root of the repository"});
    }
  }
  return findings;
}

}  // namespace smart_tests
