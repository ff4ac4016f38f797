#include "service/build_reports.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/sorted.h"
#include "health/job_names.h"
#include "service/ledgers.h"
#include "service/onsets.h"
#include "service/remarks.h"
#include "service/suite_log.h"
#include "verdict/runs.h"
#include "verdict/workers.h"

namespace smart_tests {
namespace {

// The sessions of one suite in one flavor, oldest first.
struct RunSessions {
  std::vector<SessionRecord> records;
  std::vector<RowId> builds;  // The stored build of each.
};

VerdictLine line_of(const Verdict& verdict) {
  return {.status = list_status_of(verdict), .counts = verdict.counts, .reasons = verdict.reasons()};
}

// Lower is worse.
int standing_of(const VerdictLine& line) {
  if (line.status == ListStatus::failed) return 0;
  return line.reasons.empty() ? 2 : 1;
}

// The part of a session's verdict that is about the tests of one bin. Trouble outside tests belongs to no bin.
Verdict part_of(const Verdict& whole, const Subset& bin, std::span<const TestOutcome> cases) {
  const auto tests = bin.plan->paths(bin.handed);
  const PathIndex own(tests);
  Verdict part;
  std::ranges::copy_if(whole.failures, std::back_inserter(part.failures),
                       [&](const JudgedCase& each) { return own.holds(each.path); });
  std::ranges::copy_if(whole.missing, std::back_inserter(part.missing),
                       [&](const TestPath& test) { return own.holds(test); });
  for (const auto& each : cases) {
    if (!own.holds(each.path)) continue;
    const auto is = [&](Outcome outcome) -> std::size_t { return each.outcome == outcome ? 1 : 0; };
    part.counts.add(CaseCounts{.cases = 1,
                               .passed = is(Outcome::passed) + is(Outcome::flaky),
                               .failed = is(Outcome::failed),
                               .skipped = is(Outcome::skipped),
                               .flaky = is(Outcome::flaky),
                               .duration = each.duration.value_or(0)});
  }
  if (part.counts.cases == 0 && !tests.empty())
    part.problems.push_back({.kind = Problem::Kind::absence, .text = "no results were recorded"});
  return part;
}

// A session is one job, unless the workers of several bins have shared it.
std::vector<BuildJob> jobs_in(const SessionRecord& record, std::size_t number) {
  const Session& session = record.session;
  const Verdict verdict = judge({.sessions = {&record, 1}});
  const Subset* last = record.subsets.empty() ? nullptr : &record.subsets.back();
  BuildJob job{.session = session.id,
               .name = job_name(session, last, number),
               .verdict = line_of(verdict),
               .url = session.links.empty() ? "" : session.links.front().url};
  std::map<std::size_t, const Subset*> bins;
  for (const auto& subset : record.subsets) {
    if (subset.bin) bins[subset.bin->number] = &subset;
    job.tests_given = std::min(job.tests_given.value_or(0) + subset.handed.size(), subset.plan->tests.size());
  }
  if (bins.size() < 2) {
    for (const auto& report : record.reports) job.elapsed = std::max(job.elapsed, report.origin.elapsed);
    return {job};
  }
  const auto cases = cases_of(record);
  std::vector<BuildJob> jobs;
  for (const auto& [place, bin] : bins) {
    job.name = job_name(session, bin, number);
    job.verdict = line_of(part_of(verdict, *bin, cases));
    job.tests_given = bin->handed.size();
    jobs.push_back(job);
  }
  return jobs;
}

bool only_plans(const SessionRecord& record) {
  return record.reports.empty() && !record.subsets.empty() &&
         std::ranges::all_of(record.subsets, &Subset::is_for_other_workers);
}

void add_jobs(Store store, const RunSessions& sessions, BuildRun& run) {
  Sessions all;
  for (const auto& record : sessions.records) all.push_back(&record);
  const Workers workers(all);
  std::map<RowId, Remarks> remarks;
  std::size_t number = 0;
  for (std::size_t n = 0; n < all.size(); ++n) {
    const Session& session = all[n]->session;
    if (only_plans(*all[n]) && all.size() > 1) continue;
    const Remarks& known =
        remarks.try_emplace(sessions.builds[n], store, sessions.builds[n], session.build.name).first->second;
    for (auto& job : jobs_in(*all[n], known.worker_number(session.id).value_or(++number))) {
      const bool has_results = job.verdict.counts.cases > 0 || job.verdict.reasons.empty();
      job.remark = workers.is_replaced(n) ? "CI has run it again"
                                          : known.on_session(session.id, session.started_at, has_results);
      run.jobs.push_back(std::move(job));
    }
  }
  std::ranges::stable_sort(run.jobs, {}, [](const BuildJob& job) { return standing_of(job.verdict); });
}

// Each worker of an embedded store has a copy of the plan, so selections are compared by what they hold.
void add_selections(std::span<const SessionRecord> records, BuildRun& run) {
  const bool has_workers = !std::ranges::all_of(records, only_plans);
  std::set<std::tuple<std::string, std::size_t, Ranks>> seen;
  for (const auto& record : records) {
    for (const auto& subset : record.subsets) {
      const bool is_only_planned = subset.is_for_other_workers() && has_workers;
      if (!is_only_planned &&
          seen.emplace(subset.goal_text(), subset.plan->tests.size(), subset.selection.chosen.list()).second)
        run.selections.push_back({.session = record.session.id, .subset = subset.id, .summary = summary_of(subset)});
    }
  }
}

void add_times(Store store, const RunSessions& sessions, BuildRun& run) {
  const auto log = SuiteLog::open(store, run.suite);
  std::set<RowId> counted;
  for (std::size_t n = 0; log && n < sessions.builds.size(); ++n) {
    if (!counted.insert(sessions.builds[n]).second) continue;
    const auto logged = log->run_of(sessions.records[n].session, sessions.builds[n]);
    run.elapsed += logged ? logged->summary.elapsed : 0;
    run.saved += logged ? logged->summary.saved : 0;
    run.is_measured = logged && logged->summary.is_measured && counted.size() == 1;
  }
  // Jobs that built different code each take the other jobs' tests for saved.
  if (counted.size() > 1) run.saved = 0;
}

// In observation mode every test has run, so the report can say what the selection alone would have shown.
void note_observed_failures(const BuildRun& run, std::span<const SessionRecord> records, Verdict& verdict) {
  PathIndex chosen;
  for (const auto& record : records) {
    for (const auto& subset : record.subsets) {
      if (!subset.policy.observation) return;
      for (const Rank rank : subset.selection.chosen) chosen.add(subset.plan->tests[rank].path);
    }
  }
  std::size_t failed = 0;
  std::size_t caught = 0;
  for (const auto& each : verdict.failures) {
    if (each.suite != run.suite || each.flavor != run.flavor || each.quarantined) continue;
    ++failed;
    caught += chosen.holds(each.path) ? 1 : 0;
  }
  if (failed > 0 && !run.selections.empty())
    verdict.notes.push_back(fmt::format("the observed selection of {} would have run {} of its {}", run.label(), caught,
                                        counted(failed, "failed case")));
}

BuildRun report_on_run(Store store, const RunSessions& sessions) {
  const Session& first = sessions.records.front().session;
  Verdict verdict = judge({.sessions = sessions.records, .extent = LedgerScope::build});
  BuildRun run{.suite = first.suite, .flavor = flavor_label(first.flavors), .verdict = line_of(verdict)};
  run.missing = std::move(verdict.missing);
  add_selections(sessions.records, run);
  add_jobs(store, sessions, run);
  add_times(store, sessions, run);
  return run;
}

}  // namespace

BuildReport report_on_build(Store store, const GateQuestion& question, std::optional<RowId> row) {
  JudgedBuild judged = judge_build(store, question, row);
  BuildReport report{.build = std::move(judged.build), .verdict = std::move(judged.verdict)};
  report.build.edits.drop_scores();
  find_onsets(store, report.verdict.failures);
  std::map<std::pair<std::string, Flavors>, RunSessions> runs;
  for (std::size_t n = 0; n < judged.records.size(); ++n) {
    const Session& session = judged.sessions[n].session;
    RunSessions& run = runs[{session.suite, session.flavors}];
    run.records.push_back(std::move(judged.records[n]));
    run.builds.push_back(judged.sessions[n].build);
  }
  for (const auto& [key, sessions] : runs) {
    const BuildRun& run = report.runs.emplace_back(report_on_run(store, sessions));
    note_observed_failures(run, sessions.records, report.verdict);
    report.saved += run.saved;
    report.is_measured = report.is_measured && (run.is_measured || run.saved == 0);
  }
  std::ranges::stable_sort(report.runs, {}, [](const BuildRun& run) { return standing_of(run.verdict); });
  return report;
}

}  // namespace smart_tests
