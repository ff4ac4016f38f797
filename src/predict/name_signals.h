#pragma once

// Links tests to a change by their names: `test_cart.py` is likely to break when `cart.py` changes.

#include <deque>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "domain/change.h"
#include "domain/test_path.h"

namespace smart_tests {

// The signals of one test. Each path in here is that of a changed file.
struct NameSignals {
  bool own_file = false;
  TestPath namesake;  // The file that the test is named after.
  // Each overlap is the share of the test's words that changed files also have. Words that few tests have count most.
  float name_overlap = 0;  // The best overlap with one file's name. That file is `similar_name`.
  TestPath similar_name;
  float name_overlap_any = 0;  // The overlap with the names of all changed files together.
  float path_overlap = 0;      // The best overlap with one file's folders and name. That file is `similar_path`.
  TestPath similar_path;
  float folder_match = 0;  // How many of the test's innermost folders a changed file shares, in any source tree.
  const Relevance* relevance = nullptr;  // It points into the change.

  bool operator==(const NameSignals&) const = default;
};

// The subject of a test is its file, or its class where no file is known. The paths must outlive the list.
class Subjects {
 public:
  explicit Subjects(std::size_t expected) { all_.reserve(expected); }
  void add(const TestPath& test, const TestPath& source = {});
  [[nodiscard]] std::span<const std::string_view> all() const { return all_; }

 private:
  std::vector<std::string_view> all_;
  std::deque<std::string> unescaped_;
};

// The folder, or package, of a file or a dotted class.
std::string_view folder_or_package_of(std::string_view subject);

// Calls `take` with the position and the signals of each subject, in order. If the change is unknown, only `own_file`
// can be told.
void for_each_name_signals(std::span<const std::string_view> subjects, const Change& change,
                           const std::function<void(std::size_t, const NameSignals&)>& take);

}  // namespace smart_tests
