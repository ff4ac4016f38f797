#include "service/session_reports.h"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "base/sorted.h"
#include "domain/file_names.h"
#include "domain/path_index.h"
#include "select/answer.h"
#include "service/ledgers.h"
#include "service/lookup.h"
#include "service/onsets.h"
#include "service/queueing.h"
#include "service/session_records.h"
#include "service/suite_log.h"
#include "store/attachments.h"
#include "store/builds.h"
#include "store/subsets.h"
#include "verdict/runs.h"

namespace smart_tests {
namespace {

// The run's results have the time of each whole file.
void count_only_own_parts(Store store, const StoredSession& stored, const Plan& plan, BinTimes& bin) {
  const auto heads = report_heads_of(store, stored.id);
  if (heads.empty() || heads.front().origin.parts.empty()) return;
  bin.expected -= time_left_to_others(plan, heads.front().origin.parts);
  bin.real = 0;
  for (const auto& test : outcomes_of(record_of(store, stored, Outputs::omit), {.depth = 1}))
    bin.real = bin.real.value_or(0) + test.duration.value_or(0);
}

// `places` has the position of each test in the run's results.
void add_real_times(const Subset& subset, const LoggedRun& run, const PathIndex& places, BinTimes& bin) {
  for (const Rank rank : subset.handed) {
    if (const auto place = places.find(subset.plan->tests[rank].path))
      bin.real = bin.real.value_or(0) + run.results.durations[*place];
  }
}

std::vector<BinTimes> bins_of(Store store, const StoredSession& stored, SuiteLog* log, const LoggedRun* run) {
  PathIndex places;
  for (std::size_t n = 0; run != nullptr && n < run->results.tests.size(); ++n)
    places.add(log->catalog().path(run->results.tests[n]), static_cast<std::uint32_t>(n));
  std::map<std::pair<std::size_t, std::size_t>, BinTimes> latest;
  PlanCache plans(store);
  for (const auto& other : sessions_of(store, stored.build)) {
    if (other.suite != stored.suite || other.session.flavors != stored.session.flavors) continue;
    for (const auto& subset : subsets_of(store, other.id, plans)) {
      if (!subset.bin) continue;
      BinTimes bin{.bin = *subset.bin,
                   .session = other.session.id,
                   .tests = subset.handed.size(),
                   .expected = subset.plan->expected_time(subset.handed)};
      if (run != nullptr) add_real_times(subset, *run, places, bin);
      if (!subset.plan->slow_files.empty()) count_only_own_parts(store, other, *subset.plan, bin);
      if (subset.plan->is_untimed) bin.expected = 0;
      latest[{bin.bin.count, bin.bin.number}] = bin;
    }
  }
  std::vector<BinTimes> bins;
  bins.reserve(latest.size());
  for (const auto& [place, bin] : latest) bins.push_back(bin);
  return bins;
}

// Returns why a test is worth running again, or "". `past` is the test's health before this build.
std::string suspicion(const TestOutcome& test, const TestHealth& past, const Change& change,
                      Thoroughness thoroughness) {
  const bool failed = test.outcome == Outcome::failed;
  if (failed && past.flakes > 0) return "FLAKED_BEFORE";
  if (thoroughness == Thoroughness::low || test.outcome == Outcome::skipped) return "";
  if (failed) return past.failing_streak == 0 ? "NEW_FAILURE" : "";
  if (past.runs == 0) return "NEW_TEST";
  if (thoroughness == Thoroughness::medium) return "";
  if (sorted_contains(change.paths, (test.source.empty() ? test.path : test.source).file())) return "EDITED_TEST";
  return past.flakes > 0 || test.outcome == Outcome::flaky ? "FLAKED_BEFORE" : "";
}

}  // namespace

SessionReport report_on(Store store, PublicId session) {
  const StoredSession stored = require_session(store, {.id = session});
  auto log = SuiteLog::open(store, stored.session.suite);
  SessionRecord record = record_of(store, stored, Outputs::of_failures);
  SessionReport report{.session = stored.session,
                       .verdict = verdict_on_session(store, record),
                       .attachments = attachment_names(store, stored.id)};
  report.session.change.drop_scores();
  find_onsets(store, report.verdict.failures);
  report.subsets = std::move(record.subsets);
  const auto run = log ? log->run_of(stored.session, stored.build) : std::nullopt;
  // The session of a snapshot has no bin of its own, and stands for those of its workers.
  const auto is_split = [](const Subset& subset) { return subset.is_of_one_worker() || subset.is_for_other_workers(); };
  if (stored.session.bin || std::ranges::any_of(report.subsets, is_split)) {
    report.bins = bins_of(store, stored, log ? &*log : nullptr, run ? &*run : nullptr);
    report.of_all_bins = verdict_on_run(store, stored);
  }
  if (!report.subsets.empty() && !report.subsets.back().queue.empty())
    report.queue = report_on_queue(store, report.subsets.back().queue);
  if (!log || !run) return report;
  report.elapsed = run->summary.elapsed;
  report.saved = run->summary.saved;
  report.is_measured = run->summary.is_measured;
  return report;
}

std::vector<FlakeSuspect> find_flake_suspects(Store store, PublicId session, Thoroughness thoroughness) {
  const StoredSession stored = require_session(store, {.id = session});
  auto log = SuiteLog::open(store, stored.session.suite);
  if (!log) return {};
  const Instant time = stored.session.build.position;
  const HealthTally tally = log->tally({.from = time - (k_health_days * k_day), .before = time});
  const SessionRecord record{.reports = reports_of(store, stored.id, log->catalog(), Outputs::omit)};
  std::vector<FlakeSuspect> suspects;
  for (const auto& test : outcomes_of(record, log->granularity())) {
    const TestNumber number = log->catalog().number_of(test.path);
    std::string reason = suspicion(test, number < tally.tests().size() ? tally.tests()[number] : TestHealth(),
                                   stored.session.change, thoroughness);
    // In a suite's first run every test is new, and that says nothing.
    if (!reason.empty() && (reason != "NEW_TEST" || !tally.tests().empty()))
      suspects.push_back({.path = test.path, .reason = std::move(reason)});
  }
  return suspects;
}

}  // namespace smart_tests
