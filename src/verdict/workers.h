#pragma once

// Works out which CI jobs did the work of a run, and which reports are retries of which. Only a known retry can clear a
// failure, since a pass in another matrix job, another package or another chunk of a report says nothing about it.

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "domain/run.h"
#include "domain/session_record.h"

namespace smart_tests {

// The sessions of one build, suite and flavor, oldest first.
using Sessions = std::vector<const SessionRecord*>;

// The reports that one worker recorded in one go. Under `run` they are those of one attempt at the tests.
struct Batch {
  std::size_t worker = 0;
  std::vector<const Report*> reports;

  [[nodiscard]] const Origin& origin() const { return reports.front()->origin; }
  [[nodiscard]] bool has_failure() const;
  // The ids of the cases that ran in this batch, sorted. Skipped cases are left out.
  [[nodiscard]] std::vector<CaseId> tests_run() const;
};

// One job's part in one session. A session that several jobs share has several workers. A session without reports has a
// worker with no batches.
struct Worker {
  std::size_t session = 0;
  CiJob job;
  std::vector<std::size_t> batches;
  std::vector<const Subset*> subsets;  // The subsets that it asked for, if each job of the session asks for its own.
  std::string_view queue;  // A worker of a queue is never replaced, since a rerun repeats only a part of its work.
  std::optional<std::size_t> rerun;  // The worker that took its place when CI ran its job again.
};

class Workers {
 public:
  explicit Workers(Sessions sessions);

  [[nodiscard]] const Sessions& sessions() const { return sessions_; }
  [[nodiscard]] const std::vector<Worker>& all() const { return workers_; }
  [[nodiscard]] const std::vector<Batch>& batches() const { return batches_; }
  [[nodiscard]] const SessionRecord& session_of(const Worker& worker) const { return *sessions_[worker.session]; }

  [[nodiscard]] std::span<const Worker> in_session(std::size_t session) const;

  // Whether `later`, which is in `later_batch`, is known to be a retry of `report`, which is in `batch`.
  [[nodiscard]] bool is_retried_by(std::size_t batch, const Report& report, std::size_t later_batch,
                                   const Report& later) const;
  // The batches that are known to be retries of this one.
  [[nodiscard]] std::vector<std::size_t> retries_of(std::size_t batch) const;

  // Whether `later` is a CI rerun of the job of `worker`, directly or after other attempts.
  [[nodiscard]] bool is_rerun_as(std::size_t worker, std::size_t later) const;
  // Whether `worker` has served a queue, and `later` belongs to a later attempt of its job.
  [[nodiscard]] bool repeats_for_queue(std::size_t worker, std::size_t later) const;
  // Whether those later attempts have run all its tests again. Only that makes up for trouble that belongs to no test.
  [[nodiscard]] bool is_repeated_whole(std::size_t worker) const;
  // Whether CI has run the job again for every worker of the session.
  [[nodiscard]] bool is_replaced(std::size_t session) const;

 private:
  void add_workers_of(std::size_t session);
  void give_subsets_to_their_jobs(std::size_t session, std::size_t first_worker);
  [[nodiscard]] bool retries_failures_of(const Worker& later, const Worker& worker) const;

  Sessions sessions_;
  std::vector<Worker> workers_;
  std::vector<Batch> batches_;
};

}  // namespace smart_tests
