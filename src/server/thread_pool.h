#pragma once

// The threads that run requests and learning, so that the HTTP thread never waits for the database. Each has its own
// connection, and serves one lane, so that slow work cannot delay urgent work.

#include <array>
#include <condition_variable>
#include <deque>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <thread>

#include "server/busy_workspaces.h"
#include "store/database.h"

namespace smart_tests {

enum class Lane : std::uint8_t {
  quick,    // Requests that a CI job waits for before it can start its tests.
  upload,   // Results and attachments, which yield to quick requests. The same thread learns from them.
  archive,  // Imports and exports, which may take minutes.
  page,     // The dashboard, which must not delay CI.
};

class ThreadPool {
 public:
  // Returns the thread's connection, which it opens on first use. It may throw StoreError.
  using Connect = std::function<Database&()>;
  // A job that lets WorkspaceBusy escape gives up its thread, and is run again from the start when the lock is free.
  // The same goes for HistoryBehind, when the learner has caught up.
  using Job = std::function<void(const Connect&)>;
  enum class Wait : std::uint8_t { for_lock, for_learner };
  using GiveUp = std::function<void(Wait)>;

  ThreadPool(std::string database, std::size_t quick_threads, std::chrono::seconds lock_timeout);
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;
  ~ThreadPool();

  // If the job has to wait for the whole lock timeout, or learning fails, `give_up` is called instead. It must not
  // block.
  void post(Lane lane, Job job, GiveUp give_up = [](Wait /*wait*/) {});

  // Schedules learning for a workspace that may have new results.
  void learn_later(RowId workspace);

  // Counts the jobs that wait for a thread, a busy workspace or the learner.
  std::size_t waiting();

 private:
  using Clock = std::chrono::steady_clock;

  struct Task {
    Lane lane = Lane::quick;
    Job job;
    GiveUp give_up;
    Clock::time_point posted_at;
    bool learning_failed = false;
    // These two are set when the job first has to wait.
    std::optional<RowId> workspace;
    Clock::time_point deadline;
  };

  void enqueue(Task task);
  void wait_for_lock(Task task, RowId workspace);
  void wait_for_learner(Task task, RowId workspace);
  void work(Lane lane);
  void run(Task task, const Connect& connect);

  // The caller of these must hold `mutex_`.
  void push(Task task);
  void learn(const Connect& connect, std::unique_lock<std::mutex>& lock);
  void resume_awaiting_learner(RowId workspace, bool learning_failed);
  void expire_awaiting_learner();
  void yield_to_quick_jobs(std::unique_lock<std::mutex>& lock, Clock::time_point since);

  const std::string database_;
  const std::chrono::seconds lock_timeout_;

  std::mutex mutex_;  // Guards the fields from here to `stopping_`.
  std::condition_variable changed_;
  std::array<std::deque<Task>, 4> queues_;
  std::size_t quick_jobs_ = 0;  // Counts those that are queued or running.
  std::set<RowId> unlearned_;
  std::multimap<RowId, Task> awaiting_learner_;  // By workspace.
  Clock::time_point next_learning_;
  bool stopping_ = false;

  BusyWorkspaces busy_;
  std::vector<std::jthread> threads_;
};

}  // namespace smart_tests
