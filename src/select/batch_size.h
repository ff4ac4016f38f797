#pragma once

// Decides how much of a queue a worker takes at once.

#include "domain/queue_layout.h"

namespace smart_tests {

// The end of the batch that begins at `state.next`, which must not be the end of the queue. Batches shrink as the queue
// empties, so that workers finish together, but stay long beside `start`, which each of them costs.
Place end_of_next_batch(const QueueLayout& layout, const QueueState& state, const QueueWorker& worker, Micros start);

// Divides the tests of a worker that has died, so that a further death shows which of them is to blame.
std::vector<Places> suspects_among(const QueueLayout& layout, const Places& places);

// Whether the places are one test, or a group that must stay together.
bool is_indivisible(const QueueLayout& layout, const Places& places);

// Adds the places that must stay with these.
Places with_whole_groups(const QueueLayout& layout, const Places& places);

}  // namespace smart_tests
