#include "verdict/runs.h"

#include <algorithm>
#include <map>

#include "base/digest.h"
#include "base/sorted.h"
#include "base/text.h"
#include "verdict/handouts.h"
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

void add_case(const SettledCase& settled, TestOutcome& test) {
  if (settled.outcome == Outcome::failed) {
    test.excused = settled.excused && (test.excused || test.failed_cases.empty());
    test.failed_cases.push_back(settled.id);
  }
  test.outcome = std::max(test.outcome, settled.outcome);
  if (const std::string& source = settled.result->source.text(); source > test.source) test.source = source;
  if (settled.duration) test.duration = test.duration.value_or(0) + *settled.duration;
}

std::vector<TestOutcome> rolled_up(const SettledCases& cases, const Altitude& altitude) {
  std::vector<std::pair<std::string_view, const SettledCase*>> by_test;
  by_test.reserve(cases.all().size());
  for (const auto& settled : cases.all()) by_test.emplace_back(altitude.test_of(settled.result->path), &settled);
  // Reports mostly come in order.
  if (!std::ranges::is_sorted(by_test)) std::ranges::sort(by_test);
  std::vector<TestOutcome> tests;
  // Room that stays untouched costs nothing, and growing would.
  tests.reserve(by_test.size());
  for (const auto& [name, settled] : by_test) {
    if (tests.empty() || tests.back().path.text() != name) {
      tests.push_back({.path = TestPath::from_canonical(name), .tags = tags_of(*settled->result)});
    } else {
      tests.back().tags.merge(tags_of(*settled->result));
    }
    add_case(*settled, tests.back());
  }
  for (auto& test : tests) sort_unique(test.failed_cases);
  return tests;
}

Run run_of(const std::string& flavor, const Sessions& sessions, const Altitude& altitude) {
  const Workers workers(sessions);
  const SettledCases cases(workers);
  RunVerdict judged = judge_run(workers, cases, Extent::reported);
  Run run{.flavor = flavor,
          .tests = rolled_up(cases, altitude),
          .verdict = judged.verdict.state(),
          .complete = judged.verdict.is_complete(),
          .unheard = std::move(judged.unheard),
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
  run.index.reserve(run.tests.size());
  for (const auto& test : run.tests)
    run.index.add(stable_hash(test.path.text()), static_cast<std::uint32_t>(run.index.size()));
  return run;
}

}  // namespace

std::vector<Run> runs_of(std::span<const SessionRecord> sessions, const Altitude& altitude) {
  std::map<std::string, Sessions> by_flavor;
  for (const auto& record : sessions) {
    if (!record.reports.empty()) by_flavor[flavor_label(record.session.flavors)].push_back(&record);
  }
  std::vector<Run> runs;
  for (const auto& [flavor, records] : by_flavor) {
    Run run = run_of(flavor, records, altitude);
    if (!run.tests.empty()) runs.push_back(std::move(run));
  }
  return runs;
}

std::vector<TestOutcome> outcomes_of(const SessionRecord& record, const Altitude& altitude) {
  return rolled_up(SettledCases(Workers({&record})), altitude);
}

std::vector<TestOutcome> cases_of(const SessionRecord& record) {
  constexpr std::size_t k_deeper_than_any_path = 1000;
  return outcomes_of(record, {.depth = k_deeper_than_any_path});
}

}  // namespace smart_tests
