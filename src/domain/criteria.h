#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "domain/test_path.h"

namespace smart_tests {

enum class Strategy : std::uint8_t { changed, flaky, recent, tags, failed_last_run, manual, predictive, all };

inline constexpr std::array k_strategy_names{"changed",         "flaky",  "recent",     "tags",
                                             "failed-last-run", "manual", "predictive", "all"};

// Tests that are chosen for what they are, not for a prediction: the union of what the strategies match.
struct Criteria {
  std::vector<Strategy> strategies;                    // Sorted.
  std::optional<std::vector<std::string>> diff_files;  // In place of the change under test.
  double min_flake_rate = 0.05;
  std::int64_t within_days = 7;
  std::vector<std::string> tags;
  std::vector<std::string> tests;  // Patterns.
  std::string browser;             // Narrows `failed_last_run`.
  std::vector<TestPath> promised;  // Sorted. What the server has told a trigger will run.

  [[nodiscard]] bool has(Strategy strategy) const;
  // Also takes the other names that the trigger API has for them. Throws Error for an unknown one.
  void add(std::string_view strategy);
  // Throws Error if a strategy lacks what it needs.
  void check() const;

  bool operator==(const Criteria&) const = default;
};

std::string_view strategy_name(Strategy strategy);

}  // namespace smart_tests
