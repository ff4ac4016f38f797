#pragma once

// Converts bytes from files and other programs into valid UTF-8.

#include <string>
#include <string_view>

namespace smart_tests {

// Converts `bytes` to UTF-8. They must be in UTF-8 already, or start with a byte order mark that names their encoding.
// Throws Error for anything else.
std::string decode_text(std::string_view bytes);

// Replaces bytes that are not UTF-8 with U+FFFD.
std::string valid_utf8(std::string_view bytes);

}  // namespace smart_tests
