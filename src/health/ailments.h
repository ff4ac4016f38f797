#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "health/test_health.h"

namespace smart_tests {

// The lists that tests can be on.
enum class Ailment : std::uint8_t { flaky, broken, most_failing, longest, never_failing };
inline constexpr std::array k_ailment_names{"flaky", "broken", "most-failing", "longest", "never-failing"};

// Throws Error for an unknown name.
Ailment ailment_named(std::string_view name);
bool has_ailment(const TestHealth& test, Ailment ailment);
// Larger is worse.
std::pair<double, double> severity(const TestHealth& test, Ailment ailment);

}  // namespace smart_tests
