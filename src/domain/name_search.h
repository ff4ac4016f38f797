#pragma once

// Finds tests by a part of their names, as a person types it.

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "domain/test_path.h"

namespace smart_tests {

// A test matches if its name, as its runner spells it, holds each word of the query. Capitals make no difference.
class NameSearch {
 public:
  explicit NameSearch(std::string_view query);

  [[nodiscard]] bool empty() const { return words_.empty(); }
  // `text` is that of a TestPath.
  [[nodiscard]] bool matches(std::string_view text) const;

 private:
  std::vector<std::string> words_;
  // The runs of letters and digits in the words. The text of a path has them all, which is far quicker to check.
  std::vector<std::string> pieces_;
};

// The few tests whose names are most like a mistyped one, the nearest first.
std::vector<TestPath> tests_named_like(std::string_view name, std::span<const TestPath> tests);

// Such as "; did you mean a or b?", or "" if there are no tests.
std::string did_you_mean(std::span<const TestPath> tests);

}  // namespace smart_tests
