#include "verdict/runs.h"

#include <algorithm>
#include <map>

#include "base/digest.h"
#include "base/sorted.h"
#include "base/text.h"
#include "verdict/handouts.h"
#include "verdict/run_timing.h"
#include "verdict/run_verdict.h"

namespace smart_tests {
namespace {

Tags tags_of(const CaseResult& result) {
  Tags tags;
  for (const auto& tag : result.tags) tags.any.push_back(lower(tag));
  sort_unique(tags.any);
  tags.all = tags.any;
  return tags;
}

void add_case(const SettledCase& settled, bool is_first, TestOutcome& test) {
  const CaseResult& result = *settled.result;
  if (settled.outcome == Outcome::failed) {
    test.excused = settled.excused && (test.excused || test.failed_cases.empty());
    test.failed_cases.edit().push_back(settled.id);
  }
  test.outcome = std::max(test.outcome, settled.outcome);
  if (!result.source.empty()) test.source = std::max(test.source, TestPath::of_file(result.source.value()));
  if (settled.duration) test.duration = test.duration.value_or(0) + *settled.duration;
  if (result.tags.empty() && test.tags.empty()) return;
  if (is_first) test.tags = tags_of(result);
  test.tags.edit().merge(tags_of(result));
}

// Rolls the cases up to tests, sorted by path, and fills `index` with the position of each test.
std::vector<TestOutcome> rolled_up(const SettledCases& cases, const Granularity& granularity, PathIndex& index) {
  std::vector<TestPath> test_of_case;
  test_of_case.reserve(cases.all().size());
  std::vector<TestPath> paths;
  for (const auto& settled : cases.all()) {
    const TestPath& test = test_of_case.emplace_back(granularity.test_of(settled.result->path));
    if (!settled.result->stands_for_no_tests() && (paths.empty() || paths.back() != test)) paths.push_back(test);
  }
  sort_unique(paths);
  index = PathIndex(paths);
  std::vector<TestOutcome> tests(paths.size());
  for (std::size_t n = 0; n < test_of_case.size(); ++n) {
    const auto position = index.find(test_of_case[n]);
    if (!position) continue;
    TestOutcome& test = tests[*position];
    add_case(cases.all()[n], test.path.empty(), test);
    test.path = std::move(test_of_case[n]);
  }
  for (auto& test : tests) {
    if (!test.failed_cases.empty()) sort_unique(test.failed_cases.edit());
  }
  return tests;
}

Run run_of(const std::string& flavor, const Sessions& sessions, const Granularity& granularity) {
  const Workers workers(sessions);
  const SettledCases cases(workers);
  RunVerdict judged = judge_run(workers, cases, LedgerScope::reported);
  Run run{.flavor = flavor,
          .verdict = judged.verdict.state(),
          .complete = judged.verdict.is_complete(),
          .never_reported = std::move(judged.never_reported),
          .left_out = leaves_tests_out(workers),
          .cases = judged.verdict.counts};
  for (const SessionRecord* record : sessions) {
    std::ranges::copy_if(record->subsets, std::back_inserter(run.subsets),
                         [](const Subset& subset) { return !subset.handed.empty(); });
    run.change.merge(record->session.change);
    run.whole_suite |= record->session.whole_suite;
  }
  run.passed_cases.reserve(cases.all().size());
  for (const auto& settled : cases.all()) {
    if (settled.outcome == Outcome::passed || settled.outcome == Outcome::flaky) run.passed_cases.push_back(settled.id);
  }
  sort_unique(run.passed_cases);
  run.tests = rolled_up(cases, granularity, run.index);
  add_timing(sessions, granularity, run);
  return run;
}

}  // namespace

std::vector<Run> runs_of(std::span<const SessionRecord> sessions, const Granularity& granularity) {
  std::map<std::string, Sessions> by_flavor;
  for (const auto& record : sessions) {
    if (!record.reports.empty()) by_flavor[flavor_label(record.session.flavors)].push_back(&record);
  }
  std::vector<Run> runs;
  for (const auto& [flavor, records] : by_flavor) {
    Run run = run_of(flavor, records, granularity);
    if (!run.tests.empty()) runs.push_back(std::move(run));
  }
  return runs;
}

std::vector<TestOutcome> outcomes_of(const SessionRecord& record, const Granularity& granularity) {
  PathIndex index;
  return rolled_up(SettledCases(Workers({&record})), granularity, index);
}

std::vector<TestOutcome> cases_of(const SessionRecord& record) {
  return outcomes_of(record, each_case());
}

}  // namespace smart_tests
