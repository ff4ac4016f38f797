#pragma once

// The setting that says which test cases have their output recorded.

#include <cstdint>
#include <string_view>

namespace smart_tests {

enum class KeptOutput : std::uint8_t { failures, all, none };

// Throws Error for any other word.
KeptOutput parse_kept_output(std::string_view word);

}  // namespace smart_tests
