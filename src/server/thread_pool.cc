#include "server/thread_pool.h"

#include <nlohmann/json.hpp>
#include <utility>

#include "server/log.h"
#include "service/databases.h"
#include "system/environment.h"

namespace smart_tests {
namespace {

// Each upload may undo what was learned of the builds after its own. So learning rests this many times as long as it
// has worked, and then takes in all that have come meanwhile.
constexpr int k_rest = 3;
constexpr std::chrono::milliseconds k_longest_yield(500);

}  // namespace

ThreadPool::ThreadPool(std::string database, std::size_t quick_threads) : database_(std::move(database)) {
  for (std::size_t n = 0; n < quick_threads; ++n) threads_.emplace_back([this] { work(Lane::quick); });
  for (const Lane lane : {Lane::upload, Lane::archive, Lane::page, Lane::page})
    threads_.emplace_back([this, lane] { work(lane); });
}

ThreadPool::~ThreadPool() {
  const std::scoped_lock lock(mutex_);
  stopping_ = true;
  changed_.notify_all();
}

void ThreadPool::post(Lane lane, Job job) {
  const std::scoped_lock lock(mutex_);
  queues_.at(static_cast<std::size_t>(lane)).push_back(std::move(job));
  quick_jobs_ += lane == Lane::quick ? 1 : 0;
  changed_.notify_all();
}

void ThreadPool::learn_later(RowId workspace) {
  const std::scoped_lock lock(mutex_);
  unlearned_.insert(workspace);
  changed_.notify_all();
}

std::size_t ThreadPool::waiting() {
  const std::scoped_lock lock(mutex_);
  return queues_[0].size() + queues_[1].size() + queues_[2].size() + queues_[3].size();
}

void ThreadPool::give_way(std::unique_lock<std::mutex>& lock) {
  changed_.wait_for(lock, k_longest_yield, [&] { return quick_jobs_ == 0; });
}

void ThreadPool::learn(const Connect& connect, std::unique_lock<std::mutex>& lock) {
  // Long work, as after an upgrade, must not hold uploads up for good.
  const auto started = Clock::now();
  const auto deadline = started + std::chrono::seconds(20);
  for (const RowId workspace : std::exchange(unlearned_, {})) {
    bool more = true;
    do {
      give_way(lock);
      lock.unlock();
      try {
        more = StoreService({.database = connect(), .workspace = workspace, .has_learner = true}).learn_more();
      } catch (const std::exception& error) {
        more = false;
        log_event("error", "learning failed", {{"error", error.what()}});
      }
      lock.lock();
    } while (more && !stopping_ && Clock::now() < deadline);
    if (more) unlearned_.insert(workspace);
  }
  rested_at_ = Clock::now() + std::min<Clock::duration>(k_rest * (Clock::now() - started), std::chrono::seconds(10));
}

void ThreadPool::work(Lane lane) {
  std::unique_ptr<Database> database;
  const Connect connect = [&]() -> Database& { return *(database ? database : database = open_database(database_)); };
  auto& queue = queues_.at(static_cast<std::size_t>(lane));
  std::unique_lock lock(mutex_);
  while (!stopping_) {
    const bool owes = lane == Lane::upload && !unlearned_.empty();
    if (owes && Clock::now() >= rested_at_) {
      learn(connect, lock);
    } else if (queue.empty() && owes) {
      changed_.wait_until(lock, rested_at_);
    } else if (queue.empty()) {
      changed_.wait(lock);
    } else {
      const Job job = std::move(queue.front());
      queue.pop_front();
      if (lane == Lane::upload) give_way(lock);
      lock.unlock();
      job(connect);
      lock.lock();

      if (lane == Lane::quick && --quick_jobs_ == 0) changed_.notify_all();
    }
  }
}

}  // namespace smart_tests
