#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <functional>
#include <random>
#include <string>
#include <vector>

#include "base/error.h"
#include "domain/test_path.h"

namespace smart_tests {

// Seeded choices for a property test.
class Dice {
 public:
  explicit Dice(unsigned seed) : engine_(seed) {}

  int between(int low, int high) { return low + static_cast<int>(engine_() % static_cast<unsigned>(high - low + 1)); }
  bool one_in(int count) { return between(1, count) == 1; }
  void shuffle(auto& items) { std::shuffle(items.begin(), items.end(), engine_); }

  std::string text(std::string_view letters, int longest) {
    std::string drawn(between(1, longest), ' ');
    for (char& letter : drawn) letter = letters[between(0, static_cast<int>(letters.size()) - 1)];
    return drawn;
  }

 private:
  std::mt19937 engine_;
};

// Stops at the first seed that fails, and names it.
inline void for_seeds(unsigned count, const std::function<void(Dice&)>& property) {
  for (unsigned seed = 1; seed <= count && !testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    Dice dice(seed);
    property(dice);
  }
}

inline std::string error_of(const std::function<void()>& work) {
  try {
    work();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

inline TestPath file_number(int number) {
  return TestPath::of_file(fmt::format("tests/t{:03}.py", number));
}

using Names = std::vector<std::string>;

}  // namespace smart_tests
