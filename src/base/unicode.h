#pragma once

#include <string>
#include <string_view>

namespace smart_tests {

// UTF-8 from bytes in UTF-8, or in the encoding that their byte order mark names. Throws Error for anything else.
std::string decode_text(std::string_view bytes);

// Replaces bytes that are not UTF-8 with U+FFFD.
std::string valid_utf8(std::string_view bytes);

}  // namespace smart_tests
