#include "verdict/run_timing.h"

#include <algorithm>
#include <map>

namespace smart_tests {
namespace {

using Reports = std::vector<const Report*>;

// Adds reports that took `elapsed` together, or an unknown time if that is 0.
void add_work(const Reports& reports, Micros elapsed, RunTiming& timing) {
  Micros work = 0;
  Micros busy = 0;
  std::size_t cases = 0;
  for (const Report* report : reports) {
    // A Go test's time includes that of its subtests.
    for (const auto& result : report->cases)
      work += result.path.text().contains("#subtest=") ? 0 : result.duration.value_or(0);
    for (const auto& load : report->loads) work += load.time;
    work -= report->origin.cached;
    busy += report->origin.busy;
    cases += report->cases.size() - std::ranges::count(report->cases, Status::retried, &CaseResult::status);
  }
  work = std::max<Micros>(work, 0);
  if (busy == 0 && elapsed == 0) return;
  // If the runner does not say when its tests ran, all that they do not explain counts as its start.
  if (elapsed != 0) busy = std::min(elapsed, busy != 0 ? busy : work);
  timing.work += work;
  timing.busy += busy;
  timing.cases += cases;
}

// Adds the first attempt at each batch of a worker that `run` has started. Without a queue there is one batch.
void add_worker(const Reports& reports, RunTiming& timing) {
  std::map<std::int64_t, const Origin*> first_attempts;
  for (const Report* report : reports) {
    const Origin*& first = first_attempts.try_emplace(report->origin.batch, &report->origin).first->second;
    if (report->origin.upload < first->upload) first = &report->origin;
  }
  std::map<std::pair<std::int64_t, std::int64_t>, Reports> calls;
  for (const Report* report : reports) {
    const Origin& origin = report->origin;
    if (origin.upload == first_attempts[origin.batch]->upload)
      calls[{origin.batch, origin.ending.value_or(RunnerExit()).call}].push_back(report);
  }
  const Origin& first = *first_attempts.begin()->second;
  const Origin& last = *first_attempts.rbegin()->second;
  timing.between_batches += last.elapsed - first.elapsed;
  for (const auto& [number, of_call] : calls) {
    const Micros elapsed = of_call.front()->origin.ending.value_or(RunnerExit()).elapsed;
    const bool is_first = number.first == first.batch;
    const Micros busy_before = timing.busy;
    // A runner that stays for further batches has loaded their files before they began.
    add_work(of_call, is_first || of_call.front()->origin.busy == 0 ? elapsed : 0, timing);
    timing.runner_elapsed += is_first ? elapsed : timing.busy - busy_before;
    if (!is_first) timing.between_batches -= timing.busy - busy_before;
  }
  timing.elapsed += last.elapsed;
  ++timing.workers;
}

RunTiming timing_of(const Sessions& sessions, std::size_t distinct_cases) {
  RunTiming timing;
  bool is_all_timed = true;
  for (const SessionRecord* record : sessions) {
    std::map<CiJob, Reports> workers;
    for (const auto& report : record->reports) {
      timing.is_traced |= report.origin.is_traced;
      timing.is_slowed |= report.origin.is_slowed;
      if (report.origin.elapsed != 0) {
        workers[report.origin.job].push_back(&report);
        continue;
      }
      is_all_timed = false;
      if (report.origin.busy != 0) add_work({&report}, 0, timing);
    }
    for (const auto& [job, reports] : workers) add_worker(reports, timing);
  }
  if (!is_all_timed) return {.work = timing.work, .busy = timing.busy, .cases = timing.cases};
  // Cases with one name count once in `distinct_cases`, so there is some slack.
  timing.ran_once = 2 * timing.cases < 3 * distinct_cases;
  return timing;
}

// The time of one load of each group. Several workers or attempts may have loaded it, and then the quickest counts.
std::map<TestPath, Micros> loads_of(const Sessions& sessions) {
  std::map<TestPath, Micros> loads;
  for (const SessionRecord* record : sessions) {
    for (const auto& report : record->reports) {
      std::map<TestPath, Micros> own;
      for (const auto& load : report.loads) own[load.group] += load.time;
      for (const auto& [group, time] : own) {
        Micros& least = loads.try_emplace(group, time).first->second;
        least = std::min(least, time);
      }
    }
  }
  return loads;
}

}  // namespace

void add_timing(const Sessions& sessions, const Granularity& granularity, Run& run) {
  run.timing = timing_of(sessions, run.cases.cases);
  for (const auto& [group, time] : loads_of(sessions)) {
    if (const auto position = run.index.find(granularity.test_of(group))) {
      auto& duration = run.tests[*position].duration;
      duration = duration.value_or(0) + time;
    } else if (group.depth() < granularity.depth) {
      run.loads.push_back({.group = group, .time = time});
    }
  }
}

}  // namespace smart_tests
