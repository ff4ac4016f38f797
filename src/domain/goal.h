#pragma once

// How much of a suite a request asks for: the goal, the fallback when the goal cannot be met, and the worker's bin. The
// parsers for these options are here too.

#include <cstdint>
#include <string>
#include <string_view>

#include "base/describe.h"
#include "base/time.h"

namespace smart_tests {

struct Goal {
  enum class Kind : std::uint8_t { confidence, target, time, similarity };

  Kind kind = Kind::confidence;
  double share = 0.9;  // From 0 to 1. Every kind but `time` uses it.
  Micros time = 0;
  bool stated = false;  // False for the default goal.

  // The goal of `run` when it is given no goal and no strategy, because tests are skipped only on request.
  static Goal everything() { return {.share = 1}; }
  [[nodiscard]] bool is_everything() const { return !stated && share >= 1; }
  [[nodiscard]] std::string describe() const;
};
DESCRIBE_FIELDS(Goal, kind, share, time, stated);

enum class Fallback : std::uint8_t { run_all, stop, random_sample };

// All that a request says about how many tests to choose.
struct Policy {
  Goal goal;
  Fallback fallback = Fallback::run_all;
  double sample_share = 0;
  bool force_all = false;
  bool observation = false;
  bool allow_empty = false;  // If set, a strategy that matches nothing does not trigger the fallback.
};
DESCRIBE_FIELDS(Policy, goal, fallback, sample_share, force_all, observation, allow_empty);

// One worker's part of the tests: bin `number` of `count`, counting from 1.
struct Bin {
  std::size_t number = 1;
  std::size_t count = 1;

  // Throws Error if there is no such bin.
  void check() const;
  bool operator==(const Bin&) const = default;
};
DESCRIBE_FIELDS(Bin, number, count);

// These throw Error for bad input. "12.5%" gives 0.125; "1h30m" and "5400" give the same time; "2/4" gives a bin.
double parse_percent(std::string_view text);
Micros parse_duration(std::string_view text);
Bin parse_bin(std::string_view text);
// Parses a number from 0 to 1.
double parse_score(std::string_view text);

std::string format_percent(double share);

// Accepts both "5%" and "0.05".
double parse_rate(std::string_view text);

}  // namespace smart_tests
