#pragma once

#include <span>
#include <string>
#include <vector>

#include "domain/build.h"
#include "predict/history.h"
#include "predict/name_signals.h"

namespace smart_tests {

// What is to be ranked. Nothing else may enter a ranking: no clock, no chance, no result of this build.
struct Question {
  std::span<const TestPath> candidates;  // Sorted, each once.
  const Change& change;
  std::string line;
  std::string flavor;
  std::string code;
};

Question question_of(std::span<const TestPath> candidates, const Change& change, const Build& build,
                     std::string flavor);

constexpr std::string_view k_own_file_changed = "its own file changed";

struct Features {
  FeatureRow row;                   // For the model. The rest is for the rules, and for putting reasons into words.
  const TestStats* past = nullptr;  // Null for a test that has never had a result.
  bool is_new = false;              // It has never been run, or has been edited since it ran and reported nothing.
  bool hollow = false;
  bool red_here = false;            // Its last run on this branch and flavor failed.
  bool red_on_this_code = false;    // On whatever branch.
  bool red_at_base = false;         // It failed on the commit that the change starts from.
  bool red_on_base_branch = false;  // Its last run on the branch that this one starts from failed.
  Micros expected = 0;
  NameSignals names;
  std::string_view failed_after;  // The changed file after whose past changes it failed most.
  std::uint32_t failures_after = 0;

  // A failure of it would be no news.
  [[nodiscard]] bool already_red() const { return red_here || (past != nullptr && past->red); }
  [[nodiscard]] Standing standing() const;
  // Why it is selected under any confidence, or "".
  [[nodiscard]] std::string_view urgency() const;
  // From 0 to 1.
  [[nodiscard]] float relevance() const;
  [[nodiscard]] bool inherits_failure() const { return red_on_this_code || red_at_base || red_on_base_branch; }
};

// One for each candidate. They point into the history and the change.
std::vector<Features> features_of(const History& history, const Question& question);

// A test's file, or its class where no file is known.
std::string subject_of(const TestPath& test, std::string_view source);

}  // namespace smart_tests
