#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "domain/rules.h"
#include "domain/test_patterns.h"

namespace smart_tests {

// A test may be a file of many cases. It is chosen for a tag that any of them has, but left out only for one that all
// have. Both lists are sorted.
struct Tags {
  std::vector<std::string> any;
  std::vector<std::string> all;

  // For another part of the same test.
  void merge(const Tags& other);

  bool operator==(const Tags&) const = default;
  static void fields(auto& self, auto& visit) { visit(self.any, self.all); }
};

// Without its `@`, in lower case. Throws Error if nothing is left.
std::string normal_tag(std::string_view tag);

class Tagger {
 public:
  explicit Tagger(const Rules& rules);

  // `reported` with the tags that the rules give.
  [[nodiscard]] Tags tags_of(const TestPath& test, Tags reported = {}) const;

 private:
  TestPatterns patterns_;
  std::vector<std::string> tags_;  // By pattern.
};

}  // namespace smart_tests
