#pragma once

#include <array>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "replay/scorecard.h"
#include "store/store.h"

namespace smart_tests {

struct Simulation {
  std::size_t sessions = 0;
  std::size_t full_runs = 0;
  std::size_t breaks = 0;
  double total_seconds = 0;
  std::vector<GoalScore> goals;  // By confidence.
  std::array<std::vector<double>, k_rankers> time_to_catch;
  std::string error;
};

// Replays take too long for a page, so they run on a thread of their own, and the last of each suite is kept.
class Simulations {
 public:
  struct State {
    std::shared_ptr<const Simulation> last;  // Null before the first has finished.
    bool replaying = false;
    double done = 0;
  };

  explicit Simulations(std::string database);

  // Starts a replay if `version` has changed, and waits a moment for it.
  State look(RowId workspace, const std::string& suite, std::int64_t version);

 private:
  using Key = std::pair<RowId, std::string>;

  void work(const std::stop_token& stop);
  Simulation replay(const Key& key, const std::stop_token& stop);

  std::string database_;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::map<Key, std::pair<State, std::int64_t>> states_;
  std::deque<Key> waiting_;
  std::jthread thread_;
};

}  // namespace smart_tests
