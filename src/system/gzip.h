#pragma once

// Compresses and decompresses gzip data in memory.

#include <optional>
#include <string>
#include <string_view>

namespace smart_tests {

std::string gzip(std::string_view bytes);

// Gives nothing if the result would be larger than `largest` bytes. Throws Error if the data is damaged.
std::optional<std::string> gunzip(std::string_view bytes, std::size_t largest);

}  // namespace smart_tests
