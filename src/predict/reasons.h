#pragma once

// Turns the stored clues of a ranking into the reasons that a person reads.

#include <map>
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
  // What the words depend on besides the clue, which many tests may share.
  struct Traits {
    bool is_long = false;  // A person would call it so, and it is not merely longer than the others.
    bool is_named_after_namesake = false;

    auto operator<=>(const Traits&) const = default;
  };

  Explainer(const Plan& plan, const Clues& clues, const Forest& prior, const Forest& project);

  const std::string& reason_of(const RankedTest& test);

 private:
  [[nodiscard]] std::string words_for(const Clue& clue, Traits traits) const;

  bool change_known_;
  bool is_untimed_;
  const Clues& clues_;
  const Forest& prior_;
  const Forest& project_;
  EvidenceWeights typical_;
  std::map<std::pair<std::uint32_t, Traits>, std::string> reasons_;  // A cache by clue number, filled on demand.
};

}  // namespace smart_tests
