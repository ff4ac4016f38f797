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
  std::map<std::string_view, std::pair<const Report*, const CaseResult*>> last_failures;
  for (const SessionRecord* record : sessions) {
    for (const auto& report : record->reports) {
      for (const auto& result : report.cases) {
        if (result.status != Status::failed && result.status != Status::retried) continue;
        auto& last = last_failures[result.path.text()];
        if (last.second == nullptr || report.time >= last.first->time) last = {&report, &result};
      }
    }
  }
  for (const auto& test : run.tests) {
    if (test.outcome < Outcome::flaky) continue;
    const auto [report, last] = last_failures.at(test.path.text());
    const CaseResult& result = *last;
    // What does not load keeps other tests from running. Only these two kinds of report may have nothing finer.
    const bool is_a_test = test.path.is_single_case() || report->runner.empty() || report->runner == "raw";
    (test.outcome == Outcome::failed ? verdict.failures : verdict.flakes)
        .push_back({.path = test.path,
                    .suite = sessions.front()->session.suite,

                    .outcome = test.outcome,

                    .errors = result.errors,
                    .output = result.output,
                    .quarantined = is_a_test && quarantine.covers(test.path)});
  }
}

bool is_reported(const Run& run, const TestPath& test) {
  const auto below =
      std::ranges::lower_bound(run.tests, TestPath::from_canonical(test.text() + "#"), {}, &TestOutcome::path);
  return run.find(test) != nullptr || (below != run.tests.end() && below->path.text().starts_with(test.text() + "#"));
}

// Its bin was empty, or the user allowed a strategy to match nothing.
bool was_given_nothing(const Subset& subset) {
  return subset.handed.empty() && (subset.bin || (subset.selection.chosen.empty() && subset.runner != "trigger"));
}

void check_bins(const Sessions& sessions, GateScope scope, const std::string& label, GateVerdict& verdict) {
  std::map<std::size_t, std::set<std::size_t>> bins;
  bool was_split = false;
  for (const SessionRecord* record : sessions) {
    for (const auto& subset : record->subsets) {
      if (subset.bin) bins[subset.bin->count].insert(subset.bin->number);
      was_split |= !subset.bin && subset.handed.empty() && subset.policy.goal.stated;
    }
  }
  for (const auto& [count, numbers] : bins) {
    // A session answers for the other bins only if the workers share it.
    if (numbers.size() == count || (scope == GateScope::session && !was_split && numbers.size() == 1)) continue;
    std::size_t first = 1;
    while (numbers.contains(first)) ++first;
    verdict.problems.push_back(fmt::format("{} of {} never asked for tests, such as {}/{}",
                                           counted(count - numbers.size(), "bin"), label, first, count));
  }
}

// A later session may be a retry, or another shard. It makes up for this one only if it is known what had to run.
void check_sessions(const Run& run, const Sessions& sessions, bool is_full, const std::string& label,
                    GateVerdict& verdict) {
  const auto is_sound = [](const SessionRecord* record) { return !record->reports.empty() && !lost_a_report(*record); };
  for (auto each = sessions.begin(); each != sessions.end(); ++each) {
    const SessionRecord& record = **each;
    const auto is_answered = [&](const Subset& subset) {
      const auto reported = [&](Rank rank) { return is_reported(run, subset.plan->tests[rank].path); };
      return subset.handed.empty() || std::ranges::any_of(subset.handed, reported);
    };
    const bool retried = std::any_of(each + 1, sessions.end(), [&](const SessionRecord* later) {
      return is_sound(later) && (record.subsets.empty() ? is_full || !later->subsets.empty()
                                                        : !later->subsets.empty() &&
                                                              later->subsets.back().bin == record.subsets.back().bin);
    });
    if (lost_a_report(record) && !retried)
      verdict.problems.push_back(fmt::format("session {} has a report that could not be read", record.session.id));
    if (record.reports.empty() && !run.tests.empty() && !retried &&
        (record.subsets.empty() || !std::ranges::all_of(record.subsets, is_answered)))
      verdict.problems.push_back(fmt::format("session {} of {} recorded no results", record.session.id, label));
  }
}

// For the sessions of one suite and flavor.
void judge_run(const Sessions& sessions, std::span<const Mark> marks, GateScope scope, const IsFullRun& is_full,
               GateVerdict& verdict) {
  const Session& first = sessions.front()->session;
  const Run run = run_of(flavor_label(first.flavors), sessions, single_cases());
  const std::string label = first.suite + (run.flavor.empty() ? "" : " (" + run.flavor + ")");
  add_cases(run, sessions, Quarantine(marks, first.suite), verdict);
  verdict.counts.add(run.cases);
  const bool nothing_to_run = run.subsets.empty() && std::ranges::any_of(sessions, [](const SessionRecord* record) {
                                return std::ranges::any_of(record->subsets, was_given_nothing);
                              });
  if (run.tests.empty() && !nothing_to_run) verdict.problems.push_back("no results were recorded for " + label);
  if (!run.tests.empty() && run.cases.cases == run.cases.skipped)
    verdict.problems.push_back("every test of " + label + " was skipped");
  check_sessions(run, sessions, is_full && is_full(sessions.back()->session), label, verdict);
  for (const auto& subset : run.subsets) {
    for (const Rank rank : subset.handed) {
      const RankedTest& test = subset.plan->tests[rank];
      if (test.has_results && !is_support_file(test.path.file()) && !is_reported(run, test.path))
        verdict.missing.push_back(test.path);
    }
  }
  check_bins(sessions, scope, label, verdict);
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

GateVerdict judge_gate(std::span<const SessionRecord> records, std::span<const Mark> marks, GateScope scope,
                       const IsFullRun& is_full) {
  std::map<std::pair<std::string, Flavors>, Sessions> runs;
  for (const auto& record : records) runs[{record.session.suite, record.session.flavors}].push_back(&record);
  GateVerdict verdict;
  if (runs.empty()) verdict.problems.emplace_back("no results were recorded: the build has no session");
  for (const auto& [key, sessions] : runs) judge_run(sessions, marks, scope, is_full, verdict);
  sort_unique(verdict.missing);
  return verdict;
}

std::vector<TestOutcome> cases_of(const SessionRecord& record) {
  return run_of("", {&record}, single_cases()).tests;
}

}  // namespace smart_tests
