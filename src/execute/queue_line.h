#pragma once

// A worker's calls to its queue. They outlast a short outage, and a thread renews the lease while tests run.

#include <atomic>
#include <thread>

#include "execute/context.h"

namespace smart_tests {

class QueueLine {
 public:
  // With `may_be_stopped`, the lease is renewed often enough to hear soon of another worker's failure.
  QueueLine(Context& context, const QueueTicket& ticket, bool may_be_stopped);

  // Waits for a batch, or for the end. Gives nothing if the queue cannot be reached for as long as a lease lasts.
  std::optional<QueueAnswer> take(const QueueRequest& request);
  // Gives back any batch that has not ended. It tries only once.
  void leave(QueueRequest request);

  // Whether the thread has heard that the queue is stopped. It has then stopped the runner, as a signal does.
  [[nodiscard]] bool is_stopped() const { return is_stopped_; }

 private:
  std::optional<QueueAnswer> ask(QueueRequest request);
  void renew(const std::stop_token& stop, Service& service);

  Context& context_;
  const QueueTicket& ticket_;
  bool may_be_stopped_;
  std::atomic<std::size_t> workers_ = 1;
  std::atomic<bool> has_batch_ = true;
  std::atomic<bool> is_stopped_ = false;
  std::jthread thread_;
};

}  // namespace smart_tests
