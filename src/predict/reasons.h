#pragma once

// Turns the stored clues of a ranking into the reasons that a person reads.

#include <string>

#include "domain/plan.h"
#include "predict/clues.h"

namespace smart_tests {

// Says why a test stands where it does, in a person's words: the rule that always selects it, if any; then the evidence
// that most raised its margin above that of a typical candidate; then its length, if that moved it far.
//
// The trees must be those that made the ranking. All arguments must outlive the explainer.
class Explainer {
 public:
  Explainer(const Plan& plan, const Clues& clues, const Forest& prior, const Forest& project);

  const std::string& reason_of(const RankedTest& test);

 private:
  [[nodiscard]] std::string words_for(const Clue& clue) const;

  bool change_known_;
  const Clues& clues_;
  const Forest& prior_;
  const Forest& project_;
  EvidenceWeights typical_;
  std::vector<std::string> reasons_;  // A cache by clue number, filled on demand.
};

}  // namespace smart_tests
