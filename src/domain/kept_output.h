#pragma once

#include <cstdint>
#include <string_view>

namespace smart_tests {

// Which cases have their output recorded.
enum class KeptOutput : std::uint8_t { failures, all, none };

// Throws Error for any other word.
KeptOutput parse_kept_output(std::string_view word);

}  // namespace smart_tests
