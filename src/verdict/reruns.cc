#include "verdict/reruns.h"

#include <algorithm>
#include <map>
#include <set>
#include <string>

#include "base/sorted.h"
#include "verdict/attendance.h"
#include "verdict/quarantine.h"

namespace smart_tests {
namespace {

// What a worker did. This tells it apart from other workers with the same job name.
struct Work {
  std::size_t worker = 0;
  std::optional<Bin> bin;
  std::vector<CaseId> tests;  // Sorted.
  std::set<std::string> stable_parts;
  bool had_problem = false;  // Something went wrong in it, so it is among the likeliest to have been run again.
};

bool has_problem(const Batch& batch) {
  return std::ranges::any_of(batch.reports, [&](const Report* report) {
    const auto is_bad = [&](const CaseResult& result) {
      return (result.status == Status::failed && !is_excused(result, *report)) || result.cause == Cause::stop;
    };
    const RunnerExit ending = report->origin.ending.value_or(RunnerExit());
    return !report->error.empty() || !report->origin.stopped_early.empty() || !ending.doubt.empty() ||
           (ending.exit_code != 0 && (ending.exit_code >= k_first_shell_code || !batch.has_failure())) ||
           std::ranges::any_of(report->cases, is_bad);
  });
}

std::vector<const Subset*> subsets_of(const Worker& worker, const SessionRecord& record) {
  std::vector<const Subset*> subsets = worker.subsets;
  if (!subsets.empty()) return subsets;
  for (const auto& subset : record.subsets) subsets.push_back(&subset);
  return subsets;
}

bool lacks_results(const Worker& worker, const SessionRecord& record) {
  std::vector<const TestPath*> due;
  for (const Subset* subset : subsets_of(worker, record)) {
    for (const Rank rank : subset->handed) {
      if (must_have_a_result(*subset, rank)) due.push_back(&subset->plan->tests[rank].path);
    }
  }
  std::vector<const Report*> reports;
  for (const auto& report : record.reports) {
    if (worker.subsets.empty() || report.origin.job == worker.job) reports.push_back(&report);
  }
  const auto listed = [&] {
    PathIndex index;
    for (const TestPath* test : due) index.add(*test);
    return index;
  };
  return !absent_among(due, reports, listed).empty();
}

Work work_of(std::size_t number, const Worker& worker, const SessionRecord& record, const std::vector<Batch>& batches) {
  Work work{.worker = number, .bin = record.session.bin};
  for (const std::size_t batch : worker.batches) {
    for (const Report* report : batches[batch].reports) {
      for (const auto& result : report->cases) {
        // Some runners report the tests of other shards as skipped.
        if ((result.status == Status::skipped && result.cause == Cause::test) || !is_a_test(result, *report)) continue;
        work.tests.push_back(result.id());
        work.stable_parts.insert(result.path.stable_part());
      }
    }
  }
  sort_unique(work.tests);
  work.had_problem =
      worker.batches.empty() || has_problem(batches[worker.batches.back()]) || lacks_results(worker, record);
  const auto subsets = subsets_of(worker, record);
  const auto has_other_bin = [&](const Subset* subset) { return subset->bin != subsets.front()->bin; };
  if (!subsets.empty() && std::ranges::none_of(subsets, has_other_bin)) work.bin = subsets.front()->bin;
  return work;
}

// Cases may get new ids in each attempt. So it also counts if `one` has the stable part of every case that `other` ran.
bool share_a_test(const Work& one, const Work& other) {
  return std::ranges::any_of(one.tests, [&](CaseId id) { return sorted_contains(other.tests, id); }) ||
         std::ranges::includes(one.stable_parts, other.stable_parts);
}

bool may_be_rerun_of(const Work& later, const Work& earlier, std::span<const Work> all_earlier) {
  if (later.bin && earlier.bin) return later.bin == earlier.bin;
  if (later.tests.empty()) return true;
  if (!earlier.tests.empty()) return share_a_test(later, earlier);
  // The earlier worker ran nothing, so its shard is unknown. Every leg of a matrix has the same shards, so it must have
  // had a shard for which fewer workers reported.
  std::map<std::string_view, std::size_t> workers_by_shard;
  std::size_t alike = 0;
  for (const Work& other : all_earlier) {
    if (other.tests.empty()) continue;
    ++workers_by_shard[*other.stable_parts.begin()];
    alike += share_a_test(later, other) ? 1 : 0;
  }
  const auto has_more = [&](const auto& shard) { return shard.second > alike; };
  const bool a_whole_leg_may_be_silent =
      static_cast<std::size_t>(std::ranges::count_if(
          all_earlier, [](const Work& work) { return work.tests.empty(); })) >= workers_by_shard.size();
  return a_whole_leg_may_be_silent || std::ranges::any_of(workers_by_shard, has_more);
}

// For each worker in `earlier`, gives the index of its rerun in `later`, if it has one.
std::vector<std::optional<std::size_t>> paired(std::span<const Work> earlier, std::span<const Work> later) {
  std::vector<std::optional<std::size_t>> reruns(earlier.size());
  std::vector<bool> taken(later.size());
  // A bin identifies a worker better than its tests do, so workers with known bins are paired first.
  for (const bool by_bin : {true, false}) {
    for (std::size_t n = 0; n < earlier.size(); ++n) {
      for (std::size_t m = 0; m < later.size() && !reruns[n]; ++m) {
        const bool both_have_bins = earlier[n].bin && later[m].bin;
        if (taken[m] || (by_bin && !both_have_bins) || !may_be_rerun_of(later[m], earlier[n], earlier)) continue;
        reruns[n] = m;
        taken[m] = true;
      }
    }
  }
  return reruns;
}

// Pairs the workers of one attempt with the earlier ones in `open`. Afterwards `open` holds every worker, of this
// attempt or an earlier one, that has not been replaced.
void match_attempt(std::vector<Work>& open, const std::vector<Work>& attempt, std::vector<Worker>& workers) {
  std::ranges::stable_sort(open, {}, [](const Work& work) { return std::pair(!work.had_problem, work.tests.size()); });
  auto reruns = paired(open, attempt);
  bool replaced_a_good_one = false;
  for (std::size_t n = 0; n < open.size(); ++n) replaced_a_good_one |= reruns[n] && !open[n].had_problem;
  // CI ran more than just the failed jobs again, but not all reruns have reported. The absent one may be the rerun of a
  // failed job, so the pairing is redone with the failed jobs last.
  if (replaced_a_good_one && contains(reruns, std::nullopt)) {
    std::ranges::reverse(open);
    reruns = paired(open, attempt);
  }
  for (std::size_t n = 0; n < open.size(); ++n) {
    if (const auto rerun = reruns[n]) workers[open[n].worker].rerun = attempt[*rerun].worker;
  }
  std::erase_if(open, [&](const Work& work) { return workers[work.worker].rerun.has_value(); });
  std::ranges::copy_if(attempt, std::back_inserter(open),
                       [&](const Work& work) { return workers[work.worker].queue.empty(); });
}

CiJob in_any_attempt(const CiJob& job) {
  return {.pipeline = job.pipeline, .name = job.name, .platform = job.platform, .command = job.command};
}

// A set-up job may record a session for other jobs. If none of them reported, only the set-up job identifies the
// session. The session that this job records in a later attempt then takes its place.
void match_silent_sessions(const Sessions& sessions, std::vector<Worker>& workers) {
  std::set<std::size_t> taken;
  for (Worker& silent : workers) {
    if (silent.rerun || !silent.queue.empty() || !sessions[silent.session]->reports.empty()) continue;
    const auto later = std::ranges::find_if(workers, [&](const Worker& other) {
      const CiJob& recorder = sessions[other.session]->session.job;
      return recorder.attempt > silent.job.attempt && in_any_attempt(recorder) == in_any_attempt(silent.job) &&
             other.job.name != recorder.name && !taken.contains(other.session);
    });
    if (later == workers.end()) continue;
    silent.rerun = later - workers.begin();
    taken.insert(later->session);
  }
}

}  // namespace

void match_reruns(const Sessions& sessions, const std::vector<Batch>& batches, std::vector<Worker>& workers) {
  using Attempts = std::map<std::int64_t, std::vector<std::size_t>>;
  std::map<CiJob, Attempts> jobs;
  for (std::size_t n = 0; n < workers.size(); ++n)
    jobs[in_any_attempt(workers[n].job)][workers[n].job.attempt].push_back(n);
  for (const auto& [job, attempts] : jobs) {
    if (attempts.size() < 2) continue;
    std::vector<Work> open;
    for (const auto& [number, members] : attempts) {
      std::vector<Work> attempt;
      attempt.reserve(members.size());
      for (const std::size_t n : members)
        attempt.push_back(work_of(n, workers[n], *sessions[workers[n].session], batches));
      match_attempt(open, attempt, workers);
    }
  }
  match_silent_sessions(sessions, workers);
}

}  // namespace smart_tests
