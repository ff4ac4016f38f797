#pragma once

#include <span>
#include <string>
#include <vector>

#include "predict/change_signals.h"
#include "predict/history.h"

namespace smart_tests {

// What is to be ranked. Nothing else may enter a ranking: no clock, no chance, no result of this build.
struct Question {
  std::span<const TestPath> candidates;  // Sorted, each once.
  const Change& change;
  std::string line;
  std::string flavor;
};

struct Features {
  const TestStats* past = nullptr;  // Null for a test that has never had a result.
  bool is_new = false;              // It has never been run, or has been edited since it ran and reported nothing.
  bool hollow = false;
  bool red_here = false;  // Its last run on this branch and flavor failed.
  Micros expected = 0;
  ChangeSignals change;
};

// One for each candidate. They point into the history and the change.
std::vector<Features> features_of(const History& history, const Question& question);

}  // namespace smart_tests
