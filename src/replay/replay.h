#pragma once

// Replays a recorded history to measure what selection would have caught and saved. `evaluate` is built on this.

#include <vector>

#include "domain/rules.h"
#include "domain/session_record.h"
#include "predict/history.h"
#include "replay/scorecard.h"

namespace smart_tests {

enum class Feedback : std::uint8_t {
  full,      // Every result is learned, so no learning runs are needed.
  selected,  // Only the results of selected tests are learned, as in a real pipeline.
};

// Plays a history through the code that `subset` and `record tests` run. A session is planned from earlier builds only.
class Replay {
 public:
  Replay(Goal goal, Rules rules, Feedback feedback, const Forest& prior, std::span<const double> more_confidences = {});

  // Takes the sessions of the next build, and gives the subset of each.
  std::vector<Subset> play(std::vector<SessionRecord>& build, const Granularity& granularity);

  [[nodiscard]] const Scorecard& scorecard() const { return scorecard_; }

 private:
  [[nodiscard]] Subset plan_session(const SessionRecord& record, const Granularity& granularity) const;

  Goal goal_;
  Rules rules_;
  Feedback feedback_;
  const Forest& prior_;
  History learned_;  // The history that the product would have had at this point.
  Scorecard scorecard_;
};

}  // namespace smart_tests
