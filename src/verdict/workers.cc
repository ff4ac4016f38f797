#include "verdict/workers.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "base/sorted.h"
#include "domain/file_names.h"
#include "verdict/quarantine.h"
#include "verdict/reruns.h"
#include "verdict/shared_work.h"

namespace smart_tests {
namespace {

// An upload from the vendor's client is taken for a chunk of a larger one if it has a round number of cases. That guess
// can be wrong when the number is not the usual chunk size. The next upload is then a retry after all, if it has a
// later time and only repeats cases of the first.
bool only_repeats(const Report& later, const Report& chunk) {
  constexpr std::size_t k_usual_chunk = 1000;
  if (!chunk.origin.is_continued || chunk.cases.size() % k_usual_chunk == 0 || later.time <= chunk.time) return false;
  std::vector<CaseId> ids;
  std::ranges::transform(chunk.cases, std::back_inserter(ids), &CaseResult::id);
  sort_unique(ids);
  return std::ranges::all_of(later.cases, [&](const CaseResult& result) { return sorted_contains(ids, result.id()); });
}

// Both reports come from one worker, so their times are on the same clock. A report that was uploaded later need not be
// from a later run: a script may loop over the reports of several packages, whose tests can share a name.
bool is_from_a_later_run(const Report& later, const Report& report) {
  if (later.origin.batch != report.origin.batch) return false;
  if (later.origin.upload == report.origin.upload) return only_repeats(later, report);
  if (later.origin.upload < report.origin.upload) return false;
  if (later.origin.ending) return true;
  if (later.origin.written_at > report.origin.upload) return later.time >= report.time;
  return later.time > report.time && folder_of(later.name) == folder_of(report.name);
}

}  // namespace

bool Batch::has_failure() const {
  return std::ranges::any_of(reports, &Report::has_failure);
}

std::vector<CaseId> Batch::tests_run() const {
  std::vector<CaseId> ids;
  for (const Report* report : reports) {
    for (const auto& result : report->cases) {
      if (result.status != Status::skipped && is_a_test(result, *report)) ids.push_back(result.id());
    }
  }
  sort_unique(ids);
  return ids;
}

Workers::Workers(Sessions sessions) : sessions_(std::move(sessions)) {
  for (std::size_t session = 0; session < sessions_.size(); ++session) {
    const std::size_t first_worker = workers_.size();
    add_workers_of(session);
    give_subsets_to_their_jobs(session, first_worker);
  }
  for (Worker& worker : workers_) worker.queue = queue_of(session_of(worker));
  match_reruns(sessions_, batches_, workers_);
}

void Workers::add_workers_of(std::size_t session) {
  std::map<CiJob, std::map<std::int64_t, std::vector<const Report*>>> uploads_by_job;
  for (const auto& report : sessions_[session]->reports)
    uploads_by_job[report.origin.job][report.origin.upload].push_back(&report);
  if (uploads_by_job.empty()) workers_.push_back({.session = session, .job = sessions_[session]->session.job});
  for (auto& [job, uploads] : uploads_by_job) {
    Worker& worker = workers_.emplace_back(Worker{.session = session, .job = job});
    for (auto& [upload, reports] : uploads) {
      worker.batches.push_back(batches_.size());
      batches_.push_back({.worker = workers_.size() - 1, .reports = std::move(reports)});
    }
  }
}

// One job may ask for tests that other jobs run, or record what others ran, so normally a session is checked as a
// whole. But if several jobs have asked, and every job that reports is one of them, each job is responsible for its own
// tests. A job that asked and has not reported then becomes a worker too.
void Workers::give_subsets_to_their_jobs(std::size_t session, std::size_t first_worker) {
  std::map<CiJob, std::vector<const Subset*>> asked;
  for (const auto& subset : sessions_[session]->subsets) {
    if (subset.handed.empty() && !subset.is_of_one_worker()) continue;
    if (subset.job.name.empty()) return;
    asked[subset.job].push_back(&subset);
  }
  const auto asker_of = [](const Worker& worker) {
    CiJob job = worker.job;
    job.command.clear();
    return job;
  };
  const auto reporters = std::span(workers_).subspan(first_worker);
  const auto has_asked = [&](const Worker& worker) { return asked.contains(asker_of(worker)); };
  if (asked.size() < 2 || !std::ranges::all_of(reporters, has_asked)) return;
  std::set<CiJob> heard;
  for (Worker& worker : reporters) worker.subsets = asked[*heard.insert(asker_of(worker)).first];
  for (auto& [job, subsets] : asked) {
    if (!heard.contains(job)) workers_.push_back({.session = session, .job = job, .subsets = std::move(subsets)});
  }
}

std::span<const Worker> Workers::in_session(std::size_t session) const {
  return std::ranges::equal_range(workers_, session, {}, &Worker::session);
}

bool Workers::is_retried_by(std::size_t batch, const Report& report, std::size_t later_batch,
                            const Report& later) const {
  const std::size_t first = batches_[batch].worker;
  const std::size_t second = batches_[later_batch].worker;
  // History files and store format 1 do not say who ran what. There a later mention of a name is a retry.
  if (report.origin.upload == 0 && later.origin.upload == 0) {
    return &later != &report &&
           std::pair(workers_[second].session, later.time) >= std::pair(workers_[first].session, report.time);
  }
  if (first == second) return is_from_a_later_run(later, report);
  return is_rerun_as(first, second) || repeats_for_queue(first, second) ||
         retries_failures_of(workers_[second], workers_[first]);
}

std::vector<std::size_t> Workers::retries_of(std::size_t batch) const {
  std::vector<std::size_t> retries;
  const Report& last = *std::ranges::max(batches_[batch].reports, {}, &Report::time);
  for (std::size_t other = 0; other < batches_.size(); ++other) {
    const auto retries_it = [&](const Report* later) { return is_retried_by(batch, last, other, *later); };
    if (other != batch && std::ranges::any_of(batches_[other].reports, retries_it)) retries.push_back(other);
  }
  return retries;
}

bool Workers::is_rerun_as(std::size_t worker, std::size_t later) const {
  auto next = workers_[worker].rerun;
  while (next && *next != later) next = workers_[*next].rerun;
  return next.has_value();
}

bool Workers::repeats_for_queue(std::size_t worker, std::size_t later) const {
  const Worker& first = workers_[worker];
  const Worker& second = workers_[later];
  return !first.queue.empty() && first.queue == second.queue && first.job.name == second.job.name &&
         first.job.attempt < second.job.attempt;
}

bool Workers::is_repeated_whole(std::size_t worker) const {
  if (workers_[worker].queue.empty()) return false;
  std::vector<CaseId> first;
  std::vector<CaseId> again;
  for (const Batch& batch : batches_) {
    if (batch.worker == worker) append(first, batch.tests_run());
    if (repeats_for_queue(worker, batch.worker)) append(again, batch.tests_run());
  }
  sort_unique(first);
  sort_unique(again);
  return !again.empty() && std::ranges::includes(again, first);
}

bool Workers::is_replaced(std::size_t session) const {
  return std::ranges::all_of(in_session(session), [](const Worker& worker) { return worker.rerun.has_value(); });
}

// Whether `later` retries the failures of `worker` through the strategy failed-last-run, which selects the failures of
// every job. A job that has also run the suite itself is one leg of a matrix, and retries only its own failures. A job
// that only retries does so for all jobs on its platform.
bool Workers::retries_failures_of(const Worker& later, const Worker& worker) const {
  const auto is_retry = [&](const Worker& each) {
    return std::ranges::any_of(session_of(each).subsets, &Subset::retries_failures);
  };
  if (later.session <= worker.session || !is_retry(later) || later.job.platform != worker.job.platform) return false;
  const auto is_same_job = [&](const Worker& each) {
    return each.job.worker == later.job.worker && each.job.name == later.job.name &&
           each.job.attempt == later.job.attempt;
  };
  return is_same_job(worker) || std::ranges::none_of(workers_, [&](const Worker& each) {
           return each.session < later.session && !is_retry(each) && is_same_job(each);
         });
}

}  // namespace smart_tests
