#pragma once

// Where requests wait for a workspace whose write lock is held for long, by a large import or by a frozen replica.
//
// If each of them waited in the database, they would soon occupy every thread and connection, and the server would stop
// answering for all other workspaces too. So they wait here, as entries in a list. One thread, with one connection,
// watches the locks of all busy workspaces, and resumes a workspace's requests when its lock is free.

#include <chrono>
#include <condition_variable>
#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <thread>

#include "store/database.h"

namespace smart_tests {

// Any thread may call these methods.
class BusyWorkspaces {
 public:
  using Clock = std::chrono::steady_clock;

  enum class Outcome : std::uint8_t { try_again, timed_out };
  // It is called once, on the watching thread, so it must not block.
  using Waiter = std::function<void(Outcome)>;

  explicit BusyWorkspaces(std::string database);

  // The workspace then counts as busy until its lock is seen to be free.
  void add(RowId workspace);
  // Also adds the workspace. Its waiters are resumed in the order of their deadlines.
  void wait_for(RowId workspace, Clock::time_point deadline, Waiter waiter);

  bool contains(RowId workspace);
  std::size_t waiter_count();

 private:
  using Waiters = std::multimap<Clock::time_point, Waiter>;

  void watch(const std::stop_token& stop);
  bool stays_locked(RowId workspace);
  Waiters take_expired();

  // Only the watching thread uses these.
  std::string database_;
  std::unique_ptr<Database> connection_;
  std::chrono::milliseconds lock_wait_{};

  std::mutex mutex_;  // Guards `waiters_`.
  std::condition_variable_any added_;
  std::map<RowId, Waiters> waiters_;
  std::jthread thread_;
};

}  // namespace smart_tests
