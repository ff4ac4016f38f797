#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/string_map.h"
#include "domain/test_path.h"

namespace smart_tests {

// As its runner spells it: `a.py::Class::case`, `Suite.Case`.
std::string runner_spelling(const TestPath& test);

// The ways in which people name tests: a test path, a runner's spelling, or a file, folder or glob as in .gitignore.
// Patterns without wildcards are looked up, so there may be thousands.
class TestPatterns {
 public:
  TestPatterns() = default;
  explicit TestPatterns(std::span<const std::string> patterns);

  // Patterns are numbered from 0.
  void add(const std::string& pattern);
  [[nodiscard]] bool empty() const { return count_ == 0; }

  // The patterns that take in all of the test, sorted.
  [[nodiscard]] std::vector<std::size_t> covering(const TestPath& test) const;
  // Those, and the patterns that name a part of it, as a case is part of its file.
  [[nodiscard]] std::vector<std::size_t> touching(const TestPath& test) const;

 private:
  using Index = StringMap<std::vector<std::size_t>>;

  std::size_t count_ = 0;
  Index names_;
  Index holders_;  // By the name of what holds the pattern's test.
  std::vector<std::pair<std::string, std::size_t>> globs_;
};

// Whether a pattern is of the form `file=a.py#testcase=t`.
bool is_test_path(std::string_view pattern);

}  // namespace smart_tests
