#include "server/thread_pool.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "server/log.h"
#include "service/databases.h"
#include "service/learner.h"
#include "system/environment.h"

namespace smart_tests {
namespace {

using namespace std::chrono_literals;

// A late upload undoes what was learned from the builds after its own, so learning after every upload would repeat much
// work. Learning therefore pauses for this multiple of the time that it took, and then handles all new uploads at once.
constexpr int k_learning_pause_factor = 3;
constexpr auto k_longest_learning_pause = 10s;
// Learning shares its thread with uploads, so a long backlog, as after an upgrade, is worked off in slices.
constexpr auto k_learning_slice = 20s;

constexpr auto k_longest_yield = 500ms;

// Most transactions end well within this time. A writer that has waited for so long gives up its thread.
constexpr auto k_lock_wait = 250ms;

}  // namespace

ThreadPool::ThreadPool(std::string database, std::size_t quick_threads, std::chrono::seconds lock_timeout)
    : database_(std::move(database)), lock_timeout_(lock_timeout), busy_(database_) {
  for (std::size_t n = 0; n < quick_threads; ++n) threads_.emplace_back([this] { work(Lane::quick); });
  for (const Lane lane : {Lane::upload, Lane::archive, Lane::page, Lane::page})
    threads_.emplace_back([this, lane] { work(lane); });
}

ThreadPool::~ThreadPool() {
  const std::scoped_lock lock(mutex_);
  stopping_ = true;
  changed_.notify_all();
}

void ThreadPool::post(Lane lane, Job job, GiveUp give_up) {
  enqueue({.lane = lane, .job = std::move(job), .give_up = std::move(give_up), .posted_at = Clock::now()});
}

void ThreadPool::enqueue(Task task) {
  const std::scoped_lock lock(mutex_);
  push(std::move(task));
}

void ThreadPool::push(Task task) {
  quick_jobs_ += task.lane == Lane::quick ? 1 : 0;
  auto& queue = queues_.at(static_cast<std::size_t>(task.lane));
  queue.push_back(std::move(task));
  changed_.notify_all();
}

void ThreadPool::learn_later(RowId workspace) {
  const std::scoped_lock lock(mutex_);
  unlearned_.insert(workspace);
  changed_.notify_all();
}

std::size_t ThreadPool::waiting() {
  std::size_t count = busy_.waiter_count();
  const std::scoped_lock lock(mutex_);
  for (const auto& queue : queues_) count += queue.size();
  return count + awaiting_learner_.size();
}

void ThreadPool::yield_to_quick_jobs(std::unique_lock<std::mutex>& lock, Clock::time_point since) {
  changed_.wait_until(lock, since + k_longest_yield, [&] { return quick_jobs_ == 0; });
}

void ThreadPool::learn(const Connect& connect, std::unique_lock<std::mutex>& lock) {
  const auto started = Clock::now();
  Clock::duration shortest_pause{};
  for (const RowId workspace : std::exchange(unlearned_, {})) {
    bool more = true;
    bool failed = false;
    bool busy = busy_.contains(workspace);
    while (more && !busy) {
      yield_to_quick_jobs(lock, Clock::now());
      lock.unlock();
      Learned learned = Learned::nothing;
      try {
        StoreService service({.database = connect(), .workspace = workspace, .has_learner = true});
        learned = learn_a_step(service);
        more = learned != Learned::nothing;
      } catch (const WorkspaceBusy&) {
        busy = true;
        busy_.add(workspace);
      } catch (const std::exception& error) {
        more = false;
        failed = true;
        log_event("error", "learning failed", {{"error", error.what()}});
      }
      lock.lock();
      if (learned == Learned::a_history) resume_awaiting_learner(workspace, false);
      expire_awaiting_learner();
      const bool others_wait = awaiting_learner_.size() > awaiting_learner_.count(workspace);
      if (stopping_ || others_wait || Clock::now() >= started + k_learning_slice) break;
    }
    // The jobs of a busy workspace go on to wait for its lock.
    if (!more || busy) resume_awaiting_learner(workspace, failed);
    if (more) unlearned_.insert(workspace);
    // Skipping a busy workspace takes no time, so without a pause this thread would spin.
    if (busy) shortest_pause = k_lock_wait;
  }
  next_learning_ = Clock::now() + std::clamp<Clock::duration>(k_learning_pause_factor * (Clock::now() - started),
                                                              shortest_pause, k_longest_learning_pause);
}

void ThreadPool::resume_awaiting_learner(RowId workspace, bool learning_failed) {
  while (auto entry = awaiting_learner_.extract(workspace)) {
    entry.mapped().learning_failed = learning_failed;
    push(std::move(entry.mapped()));
  }
}

void ThreadPool::expire_awaiting_learner() {
  std::erase_if(awaiting_learner_, [](const auto& entry) {
    const bool is_late = Clock::now() >= entry.second.deadline;
    if (is_late) entry.second.give_up(Wait::for_learner);
    return is_late;
  });
}

void ThreadPool::run(Task task, const Connect& connect) {
  // The workspace of a resumed job may be busy again by now. Running the job would only repeat its parsing.
  if (const auto workspace = task.workspace; workspace && busy_.contains(*workspace)) {
    wait_for_lock(std::move(task), *workspace);
    return;
  }
  try {
    task.job(connect);
  } catch (const WorkspaceBusy& busy) {
    wait_for_lock(std::move(task), busy.workspace);
  } catch (const HistoryBehind& behind) {
    wait_for_learner(std::move(task), behind.workspace);
  }
}

void ThreadPool::wait_for_lock(Task task, RowId workspace) {
  if (!std::exchange(task.workspace, workspace)) task.deadline = Clock::now() + lock_timeout_;
  const auto deadline = task.deadline;
  busy_.wait_for(workspace, deadline, [this, task = std::move(task)](BusyWorkspaces::Outcome outcome) mutable {
    if (outcome == BusyWorkspaces::Outcome::timed_out) {
      task.give_up(Wait::for_lock);
    } else {
      enqueue(std::move(task));
    }
  });
}

void ThreadPool::wait_for_learner(Task task, RowId workspace) {
  if (!std::exchange(task.workspace, workspace)) task.deadline = Clock::now() + lock_timeout_;
  const std::scoped_lock lock(mutex_);
  if (task.learning_failed || Clock::now() >= task.deadline) {
    task.give_up(Wait::for_learner);
  } else {
    awaiting_learner_.emplace(workspace, std::move(task));
  }
  unlearned_.insert(workspace);
  changed_.notify_all();
}

void ThreadPool::work(Lane lane) {
  std::unique_ptr<Database> database;
  const LockWait lock_wait = [this](RowId workspace) { return busy_.contains(workspace) ? 0ms : k_lock_wait; };
  const Connect connect = [&]() -> Database& {
    try {
      if (!database) database = open_database(database_, lock_wait);
    } catch (const Error& error) {
      // A store that a newer version has migrated is no fault of the request, which another replica may take.
      throw StoreError("{}", error.what());
    }
    return *database;
  };
  auto& queue = queues_.at(static_cast<std::size_t>(lane));
  std::unique_lock lock(mutex_);
  while (!stopping_) {
    const bool has_learning = lane == Lane::upload && !unlearned_.empty();
    // While jobs wait for the learner, it pauses only for uploads.
    if (has_learning && (Clock::now() >= next_learning_ || (queue.empty() && !awaiting_learner_.empty()))) {
      learn(connect, lock);
    } else if (queue.empty() && has_learning) {
      changed_.wait_until(lock, next_learning_);
    } else if (queue.empty()) {
      changed_.wait(lock);
    } else {
      Task task = std::move(queue.front());
      queue.pop_front();
      // Time in the line counts, or a steady stream of quick jobs would let only two uploads through in a second.
      if (lane == Lane::upload) yield_to_quick_jobs(lock, task.posted_at);
      lock.unlock();
      run(std::move(task), connect);
      lock.lock();

      if (lane == Lane::quick && --quick_jobs_ == 0) changed_.notify_all();
    }
  }
}

}  // namespace smart_tests
