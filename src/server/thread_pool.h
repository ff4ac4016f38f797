#pragma once

#include <array>
#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <set>
#include <thread>

#include "store/database.h"

namespace smart_tests {

enum class Lane : std::uint8_t {
  quick,    // A CI job is waiting to start its tests.
  upload,   // Gives way to those. Its thread also learns from what was uploaded.
  archive,  // Takes long.
  page,     // A person is looking, and must not hold CI up.
};

// The threads that do SQL and training, each with its own connection to the database.
class ThreadPool {
 public:
  // The connection, which is opened when it is first asked for. That may throw StoreError.
  using Connect = std::function<Database&()>;
  using Job = std::function<void(const Connect&)>;

  ThreadPool(std::string database, std::size_t quick_threads);
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;
  ~ThreadPool();

  void post(Lane lane, Job job);

  // The workspace may have results that are not learned yet.
  void learn_later(RowId workspace);

  std::size_t waiting();

 private:
  using Clock = std::chrono::steady_clock;

  void work(Lane lane);
  void learn(const Connect& connect, std::unique_lock<std::mutex>& lock);
  void give_way(std::unique_lock<std::mutex>& lock);

  std::string database_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::array<std::deque<Job>, 4> queues_;
  std::size_t quick_jobs_ = 0;  // Waiting or running.
  std::set<RowId> unlearned_;
  Clock::time_point rested_at_;
  bool stopping_ = false;
  std::vector<std::jthread> threads_;
};

}  // namespace smart_tests
