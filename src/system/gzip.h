#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace smart_tests {

std::string gzip(std::string_view bytes);

// Nothing if it comes to more than `largest` bytes. Throws Error if it is broken.
std::optional<std::string> gunzip(std::string_view bytes, std::size_t largest);

}  // namespace smart_tests
