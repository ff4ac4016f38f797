#pragma once

// Matches tests against the patterns that people write in settings and on the command line.

#include <span>
#include <string>
#include <vector>

#include "base/string_map.h"
#include "domain/test_path.h"

namespace smart_tests {

// The test's name as its runner spells it, such as `a.py::Class::case` or `Suite.Case`.
std::string runner_spelling(const TestPath& test);

// A set of patterns. Each is a test path, a runner's spelling, or a file, folder or glob as in .gitignore. Patterns
// without wildcards are found in a hash table, so there may be thousands of them.
class TestPatterns {
 public:
  TestPatterns() = default;
  explicit TestPatterns(std::span<const std::string> patterns);

  // Patterns are numbered from 0.
  void add(const std::string& pattern);
  [[nodiscard]] bool empty() const { return count_ == 0; }

  // The numbers of the patterns that match the whole test, sorted.
  [[nodiscard]] std::vector<std::size_t> covering(const TestPath& test) const;
  // Like `covering`, but also gives the patterns that name only a part of the test, such as one case of a file.
  [[nodiscard]] std::vector<std::size_t> touching(const TestPath& test) const;

 private:
  using Index = StringMap<std::vector<std::size_t>>;

  std::size_t count_ = 0;
  Index names_;
  Index holders_;  // Finds a pattern by the name of any folder, file or class that holds its test.
  std::vector<std::pair<std::string, std::size_t>> globs_;
};

// Whether a pattern is of the form `file=a.py#testcase=t`.
bool is_test_path(std::string_view pattern);

}  // namespace smart_tests
