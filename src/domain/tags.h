#pragma once

// The tags of tests, which come from reports and from the patterns in the settings.

#include <string>
#include <string_view>
#include <vector>

#include "base/describe.h"
#include "domain/rules.h"
#include "domain/test_patterns.h"

namespace smart_tests {

// A test may be a file of many cases. It is selected for a tag that any of its cases has, but excluded only for a tag
// that all of them have. Both lists are sorted.
struct Tags {
  std::vector<std::string> any;
  std::vector<std::string> all;

  // Merges in the tags of another part of the same test.
  void merge(const Tags& other);

  [[nodiscard]] bool empty() const { return any.empty() && all.empty(); }
  bool operator==(const Tags&) const = default;
};
DESCRIBE_FIELDS(Tags, any, all);

// Removes a leading `@` and converts to lower case. Throws Error if nothing is left.
std::string normal_tag(std::string_view tag);

class Tagger {
 public:
  explicit Tagger(const Rules& rules);

  // Adds the tags that the rules give this test to the `reported` ones.
  [[nodiscard]] Tags tags_of(const TestPath& test, Tags reported = {}) const;

 private:
  TestPatterns patterns_;
  std::vector<std::string> tags_;  // The tag of each pattern, by the pattern's number.
};

}  // namespace smart_tests
