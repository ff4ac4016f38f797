#include "execute/queue_line.h"

#include <unistd.h>

#include <condition_variable>
#include <csignal>
#include <mutex>

#include "base/error.h"
#include "system/attached_process.h"
#include "system/console.h"
#include "system/environment.h"

namespace smart_tests {

QueueLine::QueueLine(Context& context, const QueueTicket& ticket, bool may_be_stopped)
    : context_(context),
      ticket_(ticket),
      may_be_stopped_(may_be_stopped),
      thread_([this, service = context.second_service()](const std::stop_token& stop) { renew(stop, *service); }) {}

void QueueLine::renew(const std::stop_token& stop, Service& service) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any never;
  const auto pause = [&] {
    // Together the workers ask no more than twenty times a second.
    const Micros soon = std::max(k_second / 2, static_cast<Micros>(workers_) * k_second / 20);
    return std::chrono::microseconds(std::min(ticket_.lease / 4, may_be_stopped_ ? soon : ticket_.lease));
  };
  while (!never.wait_for(lock, stop, pause(), [&] { return stop.stop_requested(); })) {
    try {
      if (has_batch_ && !service.selection.renew_lease(ticket_.queue, ticket_.worker) && !is_stopped_.exchange(true))
        kill(getpid(), SIGTERM);
    } catch (const Error&) {
      // The batch goes on. If the lease runs out, another worker runs it too.
      continue;
    }
  }
}

std::optional<QueueAnswer> QueueLine::ask(QueueRequest request) {
  request.queue = ticket_.queue;
  request.worker = ticket_.worker;
  for (const Micros end = stopwatch() + ticket_.lease;;
       Supervisor::pause_for(std::chrono::microseconds(k_second + static_cast<Micros>(random_number() % k_second)))) {
    try {
      QueueAnswer answer = context_.service().selection.take_batch(request);
      workers_ = answer.workers;
      return answer;
    } catch (const Error& error) {
      const bool may_pass = dynamic_cast<const StoreError*>(&error) != nullptr;
      if (may_pass && !request.leaves && stopwatch() < end && Supervisor::signal_received() == 0) continue;
      if (!request.leaves) warn(error.what());
      return std::nullopt;
    }
  }
}

std::optional<QueueAnswer> QueueLine::take(const QueueRequest& request) {
  has_batch_ = false;
  auto answer = ask(request);
  if (answer && answer->pause > 0) say("Waiting for the other workers, to take over if one of them dies");
  while (answer && answer->pause > 0 && Supervisor::signal_received() == 0) {
    Supervisor::pause_for(std::chrono::microseconds(answer->pause));
    answer = ask({.start = request.start});
  }
  has_batch_ = answer && !answer->places.empty();
  return answer;
}

void QueueLine::leave(QueueRequest request) {
  has_batch_ = false;
  request.leaves = true;
  ask(std::move(request));
}

}  // namespace smart_tests
