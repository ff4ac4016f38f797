#pragma once

// Replays a suite's history for the Simulate page, to show what each goal would have saved and missed. A replay takes
// too long for a request, so replays run on a background thread, and each suite's latest result is cached.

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

#include "domain/rules.h"
#include "replay/scorecard.h"
#include "store/store.h"

namespace smart_tests {

struct Simulation {
  std::size_t sessions = 0;
  std::size_t full_runs = 0;
  std::size_t breaks = 0;
  double total_seconds = 0;
  bool is_timed = false;
  std::string advice;
  std::vector<GoalScore> goals;  // Sorted by confidence.
  std::array<std::vector<double>, k_rankers> time_to_catch;
  std::string error;
};

class Simulations {
 public:
  struct State {
    std::shared_ptr<const Simulation> last;  // It is null until the first replay has finished.
    bool replaying = false;
    double done = 0;  // The progress of the running replay, from 0 to 1.
  };

  explicit Simulations(std::string database);

  // Returns the suite's state. If `version` shows that its results have changed, or its rules have, this starts a
  // replay, and waits briefly so that a short one is ready for the same page.
  State look(RowId workspace, const std::string& suite, const std::string& version, Rules rules);

 private:
  using Key = std::pair<RowId, std::string>;

  struct Entry {
    State state;
    std::string input;  // Identifies the results and the rules of the latest replay that was started.
    Rules rules;
  };

  void work(const std::stop_token& stop);
  Simulation replay(const Key& key, const Rules& rules, const std::stop_token& stop);

  std::string database_;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::map<Key, Entry> states_;
  std::deque<Key> waiting_;
  std::jthread thread_;
};

}  // namespace smart_tests
