#pragma once

// Stores the queues of `run --queue`. A layout is written once, and the state at each call of a worker.

#include <optional>
#include <string>

#include "domain/queue_layout.h"
#include "store/store.h"

namespace smart_tests {

struct StoredQueue {
  std::string uid;
  QueueState state;
};

void add_queue(Store store, RowId suite, RowId build, const StoredQueue& queue, const QueueLayout& layout);
void save_queue_state(Store store, const StoredQueue& queue);

std::optional<StoredQueue> find_queue(Store store, const std::string& uid);
std::optional<StoredQueue> latest_queue(Store store, RowId suite);
std::vector<QueueState> queues_of(Store store, RowId build);
QueueLayout layout_of(Store store, const StoredQueue& queue);

}  // namespace smart_tests
