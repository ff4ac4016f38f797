#pragma once

// Finds the known test that a file of coverage is about, and keeps the names that led to none.

#include <array>
#include <map>
#include <set>
#include <span>

#include "base/string_map.h"
#include "domain/test_path.h"

namespace smart_tests {

class CoverageNames {
 public:
  explicit CoverageNames(std::span<const TestPath> known);

  // These two give the empty path unless exactly one test fits. An id is a test path, or the runner's own spelling.
  TestPath test_with_id(const std::string& id);
  // `name` is that of LCOV's TN line. If it is empty or does not decide, the file's path names the test.
  TestPath test_of(std::string_view name, const std::string& file);

  [[nodiscard]] const std::set<std::string>& unknown() const { return unknown_; }
  // With the tests that each name fits.
  [[nodiscard]] const std::map<std::string, std::vector<TestPath>>& ambiguous() const { return ambiguous_; }

 private:
  // From the strictest way to spell a test to the loosest.
  enum Form : std::uint8_t { exact, mangled, words, words_of_case };

  [[nodiscard]] std::vector<TestPath> fitting(std::string_view name, Form strictest, Form loosest) const;
  [[nodiscard]] std::vector<TestPath> fitting_path(const std::string& file) const;
  TestPath only_one(const std::string& name, const std::vector<TestPath>& tests);

  std::array<StringMap<std::vector<TestPath>>, 4> by_form_;
  std::set<std::string> unknown_;
  std::map<std::string, std::vector<TestPath>> ambiguous_;
};

}  // namespace smart_tests
