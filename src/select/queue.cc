#include "select/queue.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/sorted.h"
#include "select/batch_size.h"

namespace smart_tests {
namespace {

constexpr std::uint32_t k_fatal_deaths = 2;
// So many workers stay when nothing is left, to take over from one that dies. The others need not cost CI time.
constexpr std::ptrdiff_t k_standing_by = 2;
constexpr Micros k_unknown_start = k_second;

void advance_clock(QueueState& state, Instant now) {
  // The clocks of replicas may differ, so only the one that is ahead moves this on.
  if (state.called_at != 0) state.clock += std::clamp<Micros>((now - state.called_at) * 1000, 0, state.lease / 2);
  state.called_at = std::max(state.called_at, now);
}

bool is_leased(const QueueBatch& batch) {
  return batch.state == BatchState::leased;
}

}  // namespace

void hear_from(QueueState& state, std::uint32_t worker, Instant now) {
  if (worker >= state.workers.size()) throw Error("the queue has no worker {}", worker);
  advance_clock(state, now);
  state.workers[worker].heard_at = state.clock;
}

Queue::Queue(const QueueLayout& layout, QueueState& state, Instant now) : layout_(layout), state_(state) {
  advance_clock(state, now);
}

std::uint32_t Queue::join(QueueWorker worker, bool repeats_all) {
  const auto is_of_its_job = [&](const QueueWorker& other) { return other.job == worker.job; };
  const auto is_no_earlier = [&](const QueueWorker& other) {
    return is_of_its_job(other) && other.attempt >= worker.attempt;
  };
  if ((repeats_all || std::ranges::any_of(state_.workers, is_of_its_job)) &&
      std::ranges::none_of(state_.workers, is_no_earlier))
    repeat_work_of(worker, repeats_all);
  worker.heard_at = state_.clock;
  state_.workers.push_back(std::move(worker));
  return static_cast<std::uint32_t>(state_.workers.size() - 1);
}

// Some CI systems give all workers one job name. Their failures then go to whichever of them are run again.
void Queue::repeat_work_of(const QueueWorker& worker, bool repeats_all) {
  for (std::uint32_t earlier = 0; earlier < state_.workers.size(); ++earlier) {
    const QueueWorker& other = state_.workers[earlier];
    if (other.job == worker.job && other.state <= WorkerState::waiting) take_back(earlier, WorkerState::dead);
  }
  state_.is_stopped = false;
  const auto put_back = [&](bool wants_passed) {
    for (std::uint32_t number = 1; number <= state_.batches.size(); ++number) {
      QueueBatch& batch = state_.batches[number - 1];
      const QueueWorker& earlier = state_.workers[batch.worker];
      const bool has_passed = batch.state == BatchState::passed && !earlier.has_failed_whole;
      if (earlier.job != worker.job || batch.is_repeated || has_passed != wants_passed) continue;
      batch.is_repeated = true;
      if (repeats_all || std::ranges::find(state_.returned, number, &QueueBatch::source) != state_.returned.end())
        continue;
      const bool is_narrow = batch.state == BatchState::failed && !earlier.has_failed_whole;
      state_.returned.push_back(
          {.places = is_narrow ? batch.failed : batch.places, .job = worker.job, .attempt = worker.attempt});
    }
  };
  put_back(false);
  if (repeats_all && layout_.size() > 0) {
    // What is still in the queue may go to another job, whose pass would clear nothing.
    state_.returned.push_back({.places = {{.end = layout_.size()}}, .job = worker.job, .attempt = worker.attempt});
  }
  // The job has failed for something else than its tests. It must not pass for having run none.
  const auto is_for_it = [&](const QueueBatch& batch) { return batch.attempt == 0 || batch.job == worker.job; };
  if (state_.next == layout_.size() && std::ranges::none_of(state_.returned, is_for_it)) put_back(true);
}

QueueBatch* Queue::lease_of(std::uint32_t worker) {
  const auto found = std::ranges::find_if(
      state_.batches, [&](const QueueBatch& batch) { return is_leased(batch) && batch.worker == worker; });
  return found == state_.batches.end() ? nullptr : &*found;
}

void Queue::take_back(std::uint32_t worker, WorkerState why) {
  state_.workers[worker].state = why;
  QueueBatch* batch = lease_of(worker);
  if (batch == nullptr) return;
  batch->state = BatchState::lost;
  batch->ended_at = state_.workers[worker].heard_at;
  const bool has_died = why == WorkerState::dead;
  for (auto& places : has_died ? suspects_among(layout_, batch->places) : std::vector<Places>{batch->places}) {
    state_.returned.push_back({.places = std::move(places),
                               .deaths = batch->deaths + (has_died ? 1 : 0),
                               .job = batch->job,
                               .attempt = batch->attempt,
                               .source = static_cast<std::uint32_t>(batch - state_.batches.data()) + 1});
  }
}

void Queue::end_batch(QueueBatch& batch, const QueueRequest& request) {
  const auto own = list_of(batch.places);
  const auto is_own = [&](const PlaceRange& range) {
    return range.first < range.end && sorted_contains(own, range.first) && sorted_contains(own, range.end - 1);
  };
  if (request.failed.size() > own.size() || !std::ranges::all_of(request.failed, is_own))
    throw Error("the failed tests are not those of the batch");
  batch.state = request.failed.empty() ? BatchState::passed : BatchState::failed;
  batch.failed = with_whole_groups(layout_, request.failed);
  batch.ended_at = state_.clock;
  // Retries and stops would give a wrong speed.
  if (batch.state == BatchState::failed) return;
  const Micros elapsed = batch.ended_at - batch.taken_at;
  QueueWorker& worker = state_.workers[request.worker];
  worker.work += layout_.time_of(batch.places);
  worker.time += std::max({Micros{1000}, elapsed / 4, elapsed - std::clamp<Micros>(request.start, 0, elapsed)});
}

std::optional<QueueBatch> Queue::next_batch(const QueueRequest& request) {
  const QueueWorker& worker = state_.workers[request.worker];
  const auto returned = std::ranges::find_if(state_.returned, [&](const QueueBatch& batch) {
    return (batch.attempt == 0 || (batch.job == worker.job && batch.attempt <= worker.attempt)) &&
           (worker.unlisted.empty() || !std::ranges::includes(worker.unlisted, list_of(batch.places)));
  });
  if (returned != state_.returned.end()) {
    QueueBatch batch = std::move(*returned);
    state_.returned.erase(returned);
    return batch;
  }
  if (state_.next == layout_.size()) return std::nullopt;
  const Micros usual_start = layout_.floor.start > 0 ? layout_.floor.start : k_unknown_start;
  const Place end = end_of_next_batch(layout_, state_, worker, request.start > 0 ? request.start : usual_start);
  return QueueBatch{.places = {{.first = std::exchange(state_.next, end), .end = end}}};
}

QueueBatch* Queue::new_lease(const QueueRequest& request) {
  const auto& unlisted = state_.workers[request.worker].unlisted;
  while (auto batch = next_batch(request)) {
    std::vector<Place> own;
    std::vector<Place> others;
    for (const Place place : list_of(batch->places)) (sorted_contains(unlisted, place) ? others : own).push_back(place);
    if (!others.empty()) state_.returned.emplace_back(*batch).places = ranges_of(std::move(others));
    if (own.empty()) continue;
    batch->places = ranges_of(std::move(own));
    batch->worker = request.worker;
    batch->taken_at = state_.clock;
    return &state_.batches.emplace_back(std::move(*batch));
  }
  return nullptr;
}

// Gives 0 if the worker may leave. One that has run nothing stays, since it can only pass with the whole queue.
Micros Queue::pause_for(std::uint32_t worker) const {
  if (std::ranges::none_of(state_.batches, is_leased)) return 0;
  const auto waiting = std::ranges::count(state_.workers, WorkerState::waiting, &QueueWorker::state);
  const bool has_run = std::ranges::find(state_.batches, worker, &QueueBatch::worker) != state_.batches.end();
  if (has_run && waiting >= k_standing_by) return 0;
  // Together the waiting workers ask no more than about ten times a second.
  const Micros pause = std::max((waiting + 1) * k_second / 10, std::min(state_.clock / 200, 2 * k_second));
  return std::min(pause, state_.lease / 2);
}

QueueAnswer Queue::news() const {
  QueueAnswer answer{.is_stopped = state_.is_stopped, .workers = state_.workers.size()};
  Places open{{.first = state_.next, .end = layout_.size()}};
  bool has_failed = false;
  for (const auto& batch : state_.returned) append(open, batch.places);
  for (const auto& batch : state_.batches) {
    if (is_leased(batch)) append(open, batch.places);
    has_failed |=
        (batch.state == BatchState::failed || state_.workers[batch.worker].has_failed_whole) && !batch.is_repeated;
  }
  std::ranges::sort(open, {}, &PlaceRange::first);
  Place at = 0;
  for (const auto [first, end] : open) {
    if (first > at) answer.done.push_back({.first = at, .end = first});
    at = std::max(at, end);
  }
  answer.has_passed = !has_failed && open.size() == 1 && state_.next == layout_.size();
  return answer;
}

QueueAnswer Queue::take(const QueueRequest& request) {
  hear_from(state_, request.worker, state_.called_at);
  state_.workers[request.worker].state = WorkerState::working;
  QueueBatch* batch = lease_of(request.worker);
  if (batch != nullptr && request.ended == batch - state_.batches.data())
    end_batch(*std::exchange(batch, nullptr), request);
  state_.is_stopped |= request.stops_all;
  state_.workers[request.worker].has_failed_whole |= request.has_failed_whole;
  for (std::uint32_t number = 0; number < state_.workers.size(); ++number) {
    const QueueWorker& other = state_.workers[number];
    if (other.state <= WorkerState::waiting && state_.clock - other.heard_at > state_.lease)
      take_back(number, WorkerState::dead);
  }
  if (request.leaves || state_.is_stopped) {
    take_back(request.worker, request.is_interrupted ? WorkerState::interrupted : WorkerState::gone);
    return news();
  }
  if (batch == nullptr) batch = new_lease(request);
  QueueAnswer answer = news();
  if (batch != nullptr) {
    answer.batch = static_cast<std::uint32_t>(batch - state_.batches.data());
    answer.places = batch->places;
    answer.is_fatal = batch->deaths >= k_fatal_deaths && is_indivisible(layout_, batch->places);
    return answer;
  }
  answer.pause = pause_for(request.worker);
  state_.workers[request.worker].state = answer.pause > 0 ? WorkerState::waiting : WorkerState::gone;
  if (answer.pause == 0) answer.advice = layout_.floor.why_not_more_than(workers_of_one_attempt(state_));
  return answer;
}

bool has_been_served_by(const QueueState& state, const QueueWorker& worker) {
  bool has_finished = false;
  for (const auto& other : state.workers) {
    if (other.machine != worker.machine || other.job != worker.job || other.attempt != worker.attempt) continue;
    if (other.state <= WorkerState::waiting) return false;
    has_finished |= other.state == WorkerState::gone;
  }
  return has_finished;
}

std::size_t workers_of_one_attempt(const QueueState& state) {
  return std::ranges::count_if(state.workers, [&](const QueueWorker& worker) {
    return std::ranges::none_of(state.workers, [&](const QueueWorker& other) {
      return other.job == worker.job && other.attempt < worker.attempt;
    });
  });
}

}  // namespace smart_tests
