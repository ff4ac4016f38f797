#include "health/gate.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/error.h"
#include "base/sorted.h"
#include "base/text.h"
#include "domain/file_names.h"

namespace smart_tests {
namespace {

const Altitude& single_cases() {
  static const Altitude k_altitude{.depth = 1000};
  return k_altitude;
}

using Sessions = std::vector<const SessionRecord*>;

void add_cases(const Run& run, const Sessions& sessions, const Quarantine& quarantine, GateVerdict& verdict) {
  std::map<std::string_view, std::pair<Instant, const CaseResult*>> last_failures;
  for (const SessionRecord* record : sessions) {
    for (const auto& report : record->reports) {
      for (const auto& result : report.cases) {
        if (result.status != Status::failed && result.status != Status::retried) continue;
        auto& last = last_failures[result.path.text()];
        if (last.second == nullptr || report.time >= last.first) last = {report.time, &result};
      }
    }
  }
  for (const auto& test : run.tests) {
    if (test.outcome < Outcome::flaky) continue;
    const CaseResult& result = *last_failures.at(test.path.text()).second;
    (test.outcome == Outcome::failed ? verdict.failures : verdict.flakes)
        .push_back({.path = test.path,
                    .suite = sessions.front()->session.suite,
                    .flavor = run.flavor,
                    .outcome = test.outcome,
                    .duration = test.duration.value_or(0),
                    .errors = result.errors,
                    .output = result.output,
                    .quarantined = quarantine.covers(test.path)});
  }
}

bool is_reported(const Run& run, const TestPath& test) {
  const auto below =
      std::ranges::lower_bound(run.tests, TestPath::from_canonical(test.text() + "#"), {}, &TestOutcome::path);
  return run.find(test) != nullptr || (below != run.tests.end() && below->path.text().starts_with(test.text() + "#"));
}

// A job that only froze the ranking, or got an empty bin, has nothing to record.
bool owes_results(const SessionRecord& record, const Run& run) {
  return record.subsets.empty() || std::ranges::any_of(record.subsets, [&](const Subset& subset) {
           const auto reported = [&](Rank rank) { return is_reported(run, subset.plan->tests[rank].path); };
           return !subset.handed.empty() && std::ranges::none_of(subset.handed, reported);
         });
}

void check_bins(const Run& run, const Sessions& sessions, const std::string& label, GateVerdict& verdict) {
  std::map<std::size_t, std::set<std::size_t>> bins;
  for (const SessionRecord* record : sessions) {
    for (const auto& subset : record->subsets) {
      if (subset.bin) bins[subset.bin->count].insert(subset.bin->number);
    }
    if (record->reports.empty() && !run.tests.empty() && owes_results(*record, run))
      verdict.problems.push_back(fmt::format("session {} of {} recorded no results", record->session.id, label));
  }
  for (const auto& [count, numbers] : bins) {
    std::size_t first = 1;
    while (numbers.contains(first)) ++first;
    if (numbers.size() < count)
      verdict.problems.push_back(fmt::format("{} of {} never asked for tests, such as {}/{}",
                                             counted(count - numbers.size(), "bin"), label, first, count));
  }
}

// For the sessions of one suite and flavor.
void judge_run(const Sessions& sessions, std::span<const Mark> marks, GateScope scope, GateVerdict& verdict) {
  const Session& first = sessions.front()->session;
  const Run run = run_of(flavor_label(first.flavors), sessions, single_cases());
  const std::string label = first.suite + (run.flavor.empty() ? "" : " (" + run.flavor + ")");
  add_cases(run, sessions, Quarantine(marks, first.suite), verdict);
  verdict.counts.add(run.cases);
  if (run.cases.cases == run.cases.skipped)
    verdict.problems.push_back(run.tests.empty() ? "no results were recorded for " + label
                                                 : "every test of " + label + " was skipped");
  for (const SessionRecord* record : sessions) {
    if (lost_a_report(*record))
      verdict.problems.push_back(fmt::format("session {} has a report that could not be read", record->session.id));
  }
  for (const auto& subset : run.subsets) {
    for (const Rank rank : subset.handed) {
      const RankedTest& test = subset.plan->tests[rank];
      if (test.has_results && !is_support_file(test.path.file()) && !is_reported(run, test.path))
        verdict.missing.push_back(test.path);
    }
  }
  if (scope == GateScope::build) check_bins(run, sessions, label, verdict);
}

}  // namespace

Quarantine::Quarantine(std::span<const Mark> marks, std::string_view suite) {
  for (const auto& mark : marks) {
    if (mark.tag == k_quarantine_tag && mark.holds_in(suite)) patterns_.add(mark.test);
  }
}

std::size_t GateVerdict::actionable() const {
  return std::ranges::count(failures, false, &JudgedCase::quarantined);
}

GateVerdict judge_gate(std::span<const SessionRecord> records, std::span<const Mark> marks, GateScope scope) {
  std::map<std::pair<std::string, Flavors>, Sessions> runs;
  for (const auto& record : records) runs[{record.session.suite, record.session.flavors}].push_back(&record);
  GateVerdict verdict;
  if (runs.empty()) verdict.problems.emplace_back("no results were recorded: the build has no session");
  for (const auto& [key, sessions] : runs) judge_run(sessions, marks, scope, verdict);
  sort_unique(verdict.missing);
  return verdict;
}

std::vector<TestOutcome> cases_of(const SessionRecord& record) {
  return run_of("", {&record}, single_cases()).tests;
}

}  // namespace smart_tests
