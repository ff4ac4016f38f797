#pragma once

// A hash map with string keys.

#include <string>
#include <string_view>
#include <unordered_map>

namespace smart_tests {

struct StringHash {
  using is_transparent = void;
  std::size_t operator()(std::string_view text) const { return std::hash<std::string_view>{}(text); }
};

// The map owns its keys, and can look up a string_view without copying it.
template <typename Value>
using StringMap = std::unordered_map<std::string, Value, StringHash, std::equal_to<>>;

}  // namespace smart_tests
