#pragma once

// Measures how far a mistyped word is from another.

#include <cstddef>
#include <string_view>

namespace smart_tests {

// The fewest bytes that must be added, dropped or replaced.
std::size_t edit_distance(std::string_view from, std::string_view to);

}  // namespace smart_tests
