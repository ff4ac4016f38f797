#pragma once

// A queue hands a selection to any number of workers, in batches. Its tests stand in a fixed order, and a *place* is a
// position in that order. Each part of a file that is cut has a place of its own.

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "domain/file_part.h"
#include "domain/session.h"

namespace smart_tests {

using Place = std::uint32_t;

struct PlaceRange {
  Place first = 0;
  Place end = 0;

  bool operator==(const PlaceRange&) const = default;
};
DESCRIBE_FIELDS(PlaceRange, first, end);

// The ranges are sorted, and do not touch.
using Places = std::vector<PlaceRange>;

std::vector<Place> list_of(const Places& places);
Places ranges_of(std::vector<Place> places);

// The numeric values of these two are stored.
enum class BatchState : std::uint8_t { leased, passed, failed, lost };
enum class WorkerState : std::uint8_t { working, waiting, gone, dead, interrupted };
inline constexpr std::array k_batch_state_names{"leased", "passed", "failed", "lost"};
inline constexpr std::array k_worker_state_names{"working", "waiting", "gone", "dead", "interrupted"};

// Tests that are waiting for a worker, or that one has taken. Times count from the start of the queue.
struct QueueBatch {
  Places places;
  std::uint32_t deaths = 0;  // How many workers have died while they had these tests.
  // A batch that repeats what a CI job has failed is only for that job, from this attempt on. Else the attempt is 0.
  std::string job;
  std::int64_t attempt = 0;
  std::uint32_t source = 0;  // The number, counting from 1, of the lost batch that it comes from.

  std::uint32_t worker = 0;
  BatchState state = BatchState::leased;
  Micros taken_at = 0;
  Micros ended_at = 0;
  Places failed;
  bool is_repeated = false;  // A later attempt of its job has put it back.
};
DESCRIBE_FIELDS(QueueBatch, places, deaths, job, attempt, source, worker, state, taken_at, ended_at, failed,
                is_repeated);

struct QueueWorker {
  PublicId session = 0;
  PublicId subset = 0;
  std::string job;
  std::int64_t attempt = 0;
  std::string machine;
  std::vector<Place> unlisted;  // Sorted. Its runner does not list these tests, so they are left to the others.
  WorkerState state = WorkerState::working;
  bool has_failed_whole = false;  // As in QueueRequest.
  Micros heard_at = 0;
  Micros work = 0;  // What its batches were expected to take, and what they took apart from the runner's starts.
  Micros time = 0;
};
DESCRIBE_FIELDS(QueueWorker, session, subset, job, attempt, machine, unlisted, state, has_failed_whole, heard_at, work,
                time);

struct QueueState {
  Micros lease = 0;  // A worker that is silent for so long is taken to be dead.
  // The queue's own clock, which stands still while nobody calls. So an outage of the server ends no lease.
  Micros clock = 0;
  Instant called_at = 0;
  Place next = 0;  // The first place that has never been handed out.
  bool is_stopped = false;
  std::vector<QueueWorker> workers;
  std::vector<QueueBatch> batches;  // In the order in which they were taken.
  std::vector<QueueBatch> returned;
};
DESCRIBE_FIELDS(QueueState, lease, clock, called_at, next, is_stopped, workers, batches, returned);

// The `Origin::batch` of what a worker runs when it has lost its queue.
constexpr std::int64_t k_batch_without_a_queue = 1'000'000'000;

struct PlacedPart {
  Place place = 0;
  std::uint32_t cut = 0;  // An index into the queue's cuts.
  std::uint32_t number = 0;
};
DESCRIBE_FIELDS(PlacedPart, place, cut, number);

// What a worker gets as it joins. With this, a batch is just its places.
struct QueueTicket {
  std::string queue;
  std::uint32_t worker = 0;
  Micros lease = 0;
  // For each place, its test's position in the worker's sorted candidates, counting from 1. 0 if it is not among them.
  std::vector<std::uint32_t> tests;
  Places may_lack_results;  // Files of a loose list that have never had a result.
  std::vector<FileCut> cuts;
  std::vector<PlacedPart> parts;
};
DESCRIBE_FIELDS(QueueTicket, queue, worker, lease, tests, may_lack_results, cuts, parts);

// A worker says how its batch has gone, and asks for the next.
struct QueueRequest {
  std::string queue;
  std::uint32_t worker = 0;
  std::optional<std::uint32_t> ended;  // The number of the batch that it has run to the end.
  Places failed;
  // Something has failed that belongs to no test, such as a shared teardown. Any of its tests may be the cause.
  bool has_failed_whole = false;
  Micros start = 0;  // What a batch costs it besides its tests, or 0 if it does not know yet.
  bool stops_all = false;
  bool leaves = false;          // It takes no more, and gives back a batch that has not ended.
  bool is_interrupted = false;  // It leaves because of a signal.
};
DESCRIBE_FIELDS(QueueRequest, queue, worker, ended, failed, has_failed_whole, start, stops_all, leaves, is_interrupted);

struct QueueAnswer {
  std::uint32_t batch = 0;
  Places places;          // If there are none and there is no `pause`, the worker has finished.
  bool is_fatal = false;  // These tests have killed two workers, and are to be failed without being run.
  Micros pause = 0;       // How long to wait before asking again.
  Places done;
  bool is_stopped = false;
  bool has_passed = false;  // Every test is done, and no failure stands.
  std::size_t workers = 0;
  std::string advice;  // In the last answer: why more workers would not help, if that is so.
};
DESCRIBE_FIELDS(QueueAnswer, batch, places, is_fatal, pause, done, is_stopped, has_passed, workers, advice);

}  // namespace smart_tests
