#include "server/busy_workspaces.h"

#include <algorithm>

#include "service/databases.h"

namespace smart_tests {
namespace {

// The busy workspaces are watched in turn, and share this time between them.
constexpr std::chrono::milliseconds k_round(1000);
constexpr std::chrono::milliseconds k_shortest_turn(20);

}  // namespace

BusyWorkspaces::BusyWorkspaces(std::string database)
    : database_(std::move(database)), thread_([this](const std::stop_token& stop) { watch(stop); }) {}

void BusyWorkspaces::add(RowId workspace) {
  const std::scoped_lock lock(mutex_);
  waiters_.try_emplace(workspace);
  added_.notify_all();
}

void BusyWorkspaces::wait_for(RowId workspace, Clock::time_point deadline, Waiter waiter) {
  const std::scoped_lock lock(mutex_);
  waiters_[workspace].emplace(deadline, std::move(waiter));
  added_.notify_all();
}

bool BusyWorkspaces::contains(RowId workspace) {
  const std::scoped_lock lock(mutex_);
  return waiters_.contains(workspace);
}

std::size_t BusyWorkspaces::waiter_count() {
  const std::scoped_lock lock(mutex_);
  std::size_t count = 0;
  for (const auto& [workspace, waiters] : waiters_) count += waiters.size();
  return count;
}

void BusyWorkspaces::watch(const std::stop_token& stop) {
  RowId workspace = 0;
  std::unique_lock lock(mutex_);
  while (added_.wait(lock, stop, [&] { return !waiters_.empty(); }) && !stop.stop_requested()) {
    const auto next = waiters_.upper_bound(workspace);
    workspace = (next != waiters_.end() ? next : waiters_.begin())->first;
    lock_wait_ = std::max(k_shortest_turn, k_round / std::ssize(waiters_));

    lock.unlock();
    const bool locked = stays_locked(workspace);
    lock.lock();

    const Waiters resumed = locked ? Waiters() : std::move(waiters_.extract(workspace).mapped());
    const Waiters expired = take_expired();
    lock.unlock();
    for (const auto& [deadline, waiter] : resumed) waiter(Outcome::try_again);
    for (const auto& [deadline, waiter] : expired) waiter(Outcome::timed_out);
    lock.lock();
  }
}

// It queues for the lock. Polling could starve, since PostgreSQL hands a lock straight to the next writer in its queue.
bool BusyWorkspaces::stays_locked(RowId workspace) {
  try {
    if (!connection_) connection_ = open_database(database_, [this](RowId /*workspace*/) { return lock_wait_; });
    connection_->transact(Access::write, workspace, [] {});
    return false;
  } catch (const WorkspaceBusy&) {
    return true;
  } catch (const std::exception&) {
    // The waiters will meet the same failure, and report it to their clients.
    return false;
  }
}

BusyWorkspaces::Waiters BusyWorkspaces::take_expired() {
  Waiters expired;
  for (auto& [workspace, waiters] : waiters_) {
    while (!waiters.empty() && waiters.begin()->first <= Clock::now()) expired.insert(waiters.extract(waiters.begin()));
  }
  return expired;
}

}  // namespace smart_tests
