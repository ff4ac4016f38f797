#pragma once

// The rules of a queue: who gets which batch, when a lease ends, and what a CI job repeats when it is run again.

#include "domain/queue_layout.h"

namespace smart_tests {

// Each call changes the state, which the caller stores. Throws Error for a request that does not fit the queue.
class Queue {
 public:
  // `now` is by the clock of the machine that has the store.
  Queue(const QueueLayout& layout, QueueState& state, Instant now);

  // Returns the worker's number. With `repeats_all`, an earlier attempt of its job has run tests without the queue.
  std::uint32_t join(QueueWorker worker, bool repeats_all = false);
  // A worker that asks again without having ended its batch gets that batch again.
  QueueAnswer take(const QueueRequest& request);

 private:
  void end_batch(QueueBatch& batch, const QueueRequest& request);
  void take_back(std::uint32_t worker, WorkerState why);
  void repeat_work_of(const QueueWorker& worker, bool repeats_all);
  QueueBatch* lease_of(std::uint32_t worker);
  std::optional<QueueBatch> next_batch(const QueueRequest& request);
  QueueBatch* new_lease(const QueueRequest& request);
  [[nodiscard]] Micros pause_for(std::uint32_t worker) const;
  [[nodiscard]] QueueAnswer news() const;

  const QueueLayout& layout_;
  QueueState& state_;
};

// Whether this machine has already served the queue to its end, in this attempt of its job. It then calls the command
// once more, perhaps with other variables, and the earlier results say nothing of that.
bool has_been_served_by(const QueueState& state, const QueueWorker& worker);

// How many workers the queue has had, without those of jobs that CI has run again.
std::size_t workers_of_one_attempt(const QueueState& state);

// Renews the worker's lease. It needs no layout, which is large.
void hear_from(QueueState& state, std::uint32_t worker, Instant now);

}  // namespace smart_tests
