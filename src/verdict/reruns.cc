#include "verdict/reruns.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "base/sorted.h"

namespace smart_tests {
namespace {

// What tells a worker from the others of its name.
struct Work {
  std::size_t worker = 0;
  std::optional<Bin> bin;
  std::vector<CaseId> tests;  // Sorted.
  bool troubled = false;      // Something went wrong, so it is the likeliest to have been run again.
};

bool is_troubled(const Batch& batch) {
  return batch.has_failure() || std::ranges::any_of(batch.reports, [](const Report* report) {
           const Origin& origin = report->origin;
           return !report->error.empty() || !origin.stopped_early.empty() ||
                  (origin.ending && origin.ending->exit_code != 0);
         });
}

Work work_of(std::size_t number, const Worker& worker, const SessionRecord& record, const std::vector<Batch>& batches) {
  Work work{.worker = number, .bin = record.session.bin};
  for (const std::size_t batch : worker.batches) append(work.tests, batches[batch].tests_run());
  sort_unique(work.tests);
  work.troubled = worker.batches.empty() || is_troubled(batches[worker.batches.back()]);
  const auto has_other_bin = [&](const Subset& subset) { return subset.bin != record.subsets.front().bin; };
  if (!record.subsets.empty() && std::ranges::none_of(record.subsets, has_other_bin))
    work.bin = record.subsets.front().bin;
  return work;
}

bool share_a_test(const Work& one, const Work& other) {
  return std::ranges::any_of(one.tests, [&](CaseId id) { return sorted_contains(other.tests, id); });
}

bool may_be_rerun_of(const Work& later, const Work& earlier, std::span<const Work> all_earlier) {
  if (later.bin && earlier.bin) return later.bin == earlier.bin;
  if (later.tests.empty()) return true;
  if (!earlier.tests.empty()) return share_a_test(later, earlier);
  // The earlier worker ran nothing. If the later one has the tests of just some others, it is another shard.
  std::set<bool> shares;
  for (const Work& other : all_earlier) {
    if (!other.tests.empty()) shares.insert(share_a_test(later, other));
  }
  return shares.size() < 2;
}

// For each of `earlier`, in their order, the index in `later` of its rerun.
std::vector<std::optional<std::size_t>> paired(std::span<const Work> earlier, std::span<const Work> later) {
  std::vector<std::optional<std::size_t>> reruns(earlier.size());
  std::vector<bool> taken(later.size());
  // A bin says more than the tests do, so workers that know theirs choose first.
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

// Leaves in `open` the workers that nothing has replaced, of this attempt and of those before it.
void match_attempt(std::vector<Work>& open, const std::vector<Work>& attempt, std::vector<Worker>& workers) {
  std::ranges::stable_sort(open, {}, [](const Work& work) { return std::pair(!work.troubled, work.tests.size()); });
  auto reruns = paired(open, attempt);
  bool replaced_a_good_one = false;
  for (std::size_t n = 0; n < open.size(); ++n) replaced_a_good_one |= reruns[n] && !open[n].troubled;
  // More than the failed jobs were run again, but not all have come back. The absent one may be one that had failed.
  if (replaced_a_good_one && contains(reruns, std::nullopt)) {
    std::ranges::reverse(open);
    reruns = paired(open, attempt);
  }
  for (std::size_t n = 0; n < open.size(); ++n) {
    if (const auto rerun = reruns[n]) workers[open[n].worker].rerun = attempt[*rerun].worker;
  }
  std::erase_if(open, [&](const Work& work) { return workers[work.worker].rerun.has_value(); });
  append(open, attempt);
}

}  // namespace

void match_reruns(const Sessions& sessions, const std::vector<Batch>& batches, std::vector<Worker>& workers) {
  using Attempts = std::map<std::int64_t, std::vector<std::size_t>>;
  std::map<CiJob, Attempts> jobs;
  for (std::size_t n = 0; n < workers.size(); ++n) {
    const CiJob& job = workers[n].job;
    const CiJob same{.pipeline = job.pipeline, .name = job.name, .platform = job.platform, .command = job.command};
    jobs[same][job.attempt].push_back(n);
  }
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
}

}  // namespace smart_tests
