#pragma once

// Base64, for bytes that have to travel in JSON.

#include <string>
#include <string_view>

namespace smart_tests {

std::string to_base64(std::string_view bytes);
// Throws Error if the text is not Base64.
std::string from_base64(std::string_view text);

}  // namespace smart_tests
