#pragma once

// A verdict in a word, as lists and reports show it.

#include <array>
#include <cstdint>
#include <string_view>

namespace smart_tests {

// The values are stored, so add new ones only at the end.
enum class ListStatus : std::uint8_t {
  unjudged,  // In a filter, this matches every status.
  passed,
  failed,
  flaky,       // It passed, with a retry.
  no_results,  // It is incomplete, with no result at all.
  incomplete,
  empty,       // It passed, since no test was selected.
  taken_over,  // It only held a trigger's selection until an agent came. Lists leave it out.
};

inline constexpr std::array k_list_status_names{"",           "passed",     "failed",           "flaky",
                                                "no results", "incomplete", "0 tests selected", "taken over"};

inline std::string_view status_name(ListStatus status) {
  return k_list_status_names.at(static_cast<std::size_t>(status));
}

}  // namespace smart_tests
