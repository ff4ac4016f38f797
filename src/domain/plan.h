#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/time.h"
#include "domain/goal.h"
#include "domain/session.h"
#include "domain/test_path.h"

namespace smart_tests {

// Stored by value: append only.
enum class Priority : std::uint8_t {
  required,  // Selected whatever the goal.
  urgent,    // Selected under a confidence, and first in line for a budget.
  normal,
  hollow,  // Holds no tests.
};

struct RankedTest {
  TestPath path;
  Priority priority = Priority::normal;
  bool is_new = false;
  Micros expected = 0;
  float probability = 0;
  // How far down the ranking it stands, from 0 to 1: the share of the chance of a new failure that lies ahead of it.
  float depth = 0;
  std::string reason;

  static void fields(auto& self, auto& visit) {
    visit(self.path, self.priority, self.is_new, self.expected, self.probability, self.depth, self.reason);
  }
};

// An index into `Plan::tests`.
using Rank = std::uint32_t;
using Ranks = std::vector<Rank>;

// A ranking, frozen with all that is needed to cut it for any goal without looking at the history again.
struct Plan {
  std::string uid;
  std::string key;  // Of the question that it answers: code, suite, flavors and candidates.
  std::string suite;
  std::string code;
  std::vector<RankedTest> tests;    // Best first.
  std::vector<float> break_depths;  // For each past break, oldest first: the depth of its first new failure.
  bool has_history = false;         // Some candidate has a recorded run.
  bool change_known = false;
  std::string change;  // For people.
  std::string run_all_trigger;
  std::string seed;
  bool learning_run = false;

  [[nodiscard]] Ranks all() const;
  [[nodiscard]] Ranks all_but(std::span<const Rank> sorted_ranks) const;
  [[nodiscard]] Micros expected_time(std::span<const Rank> ranks) const;
  [[nodiscard]] std::vector<TestPath> paths(std::span<const Rank> ranks) const;
};

// Why a subset holds what it holds.
enum class Basis : std::uint8_t { goal, forced, run_all_path, learning_run, untrained, random_sample };

struct Selection {
  Basis basis = Basis::goal;
  std::string explanation;
  Ranks chosen;  // Sorted.
};

// The answer to one request.
struct Subset {
  PublicId id = 0;
  std::string uid;
  std::shared_ptr<const Plan> plan;
  Policy policy;
  std::optional<Bin> bin;
  Selection selection;
  // Sorted. What the runner was given: the bin's part of the selection, or of everything under observation.
  // Empty if only the id was asked for.
  Ranks handed;
};

}  // namespace smart_tests
