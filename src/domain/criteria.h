#pragma once

// The selection strategies that a user can ask for, such as `changed` or `flaky`, and their parameters.

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/describe.h"
#include "domain/test_path.h"

namespace smart_tests {

enum class Strategy : std::uint8_t { changed, flaky, recent, tags, failed_last_run, manual, predictive, all };

inline constexpr std::array k_strategy_names{"changed",         "flaky",  "recent",     "tags",
                                             "failed-last-run", "manual", "predictive", "all"};

// Chooses tests by rules instead of by prediction. A test is chosen if any of the strategies matches it.
struct Criteria {
  std::vector<Strategy> strategies;                    // Sorted.
  std::optional<std::vector<std::string>> diff_files;  // If set, these replace the files of the change under test.
  double min_flake_rate = 0.05;
  std::int64_t within_days = 7;
  std::vector<std::string> tags;
  std::vector<std::string> tests;  // Patterns for the strategy `manual`.
  std::string browser;             // Limits `failed_last_run` to one browser.
  std::vector<TestPath> promised;  // Sorted. The tests that the server told a trigger's caller would run.

  [[nodiscard]] bool has(Strategy strategy) const;
  // Adds a strategy by its name, or by its alias in the trigger API. Throws Error for an unknown name.
  void add(std::string_view strategy);
  // Throws Error if a strategy lacks what it needs.
  void check() const;

  bool operator==(const Criteria&) const = default;
};
DESCRIBE_FIELDS(Criteria, strategies, diff_files, min_flake_rate, within_days, tags, tests, browser, promised);

std::string_view strategy_name(Strategy strategy);

}  // namespace smart_tests
