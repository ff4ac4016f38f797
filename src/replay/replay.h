#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "domain/rules.h"
#include "domain/session_record.h"
#include "predict/history.h"

namespace smart_tests {

enum class Feedback : std::uint8_t {
  full,      // Every result is learned, so no learning runs are needed.
  selected,  // Only the results of selected tests are, as in a real pipeline.
};

// Over the full runs of the history: the others do not show what a subset would have missed.
struct ReplayScore {
  std::size_t sessions = 0;
  std::size_t full_runs = 0;
  std::size_t untrained_runs = 0;
  std::size_t breaks = 0;
  std::size_t caught = 0;
  double selected_seconds = 0;
  double total_seconds = 0;
};

// Plays a history through the code that `subset` and `record tests` run. A session is planned from earlier builds only.
class Replay {
 public:
  // Called once for each session, in order.
  using Observer = std::function<void(const SessionRecord&, const Subset&)>;

  Replay(Goal goal, Rules rules, Feedback feedback, Observer observer);

  // Consecutive sessions of one build ran at the same time.
  void add(SessionRecord record);
  const ReplayScore& finish();

 private:
  void play_build();
  Subset plan_session(const SessionRecord& record) const;
  void score_build(const std::vector<Subset>& subsets);

  Goal goal_;
  Rules rules_;
  Feedback feedback_;
  Observer observer_;
  Altitude altitude_;
  History learned_;  // What the product knows.
  History truth_;    // All that happened. It decides what counts as a break, and never reaches a plan.
  std::vector<SessionRecord> build_;
  ReplayScore score_;
};

}  // namespace smart_tests
