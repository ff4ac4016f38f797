#pragma once

// The tests that a session's results should match: the candidates of its subsets, or of the suite's latest plan if it
// has none.

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "domain/path_index.h"

namespace smart_tests {

// Nearly all results are of the tests that were handed to the session's runners. So those are given at once, and the
// full list is loaded only when they cannot answer a question.
class SessionCandidates {
 public:
  using Loader = std::function<std::vector<TestPath>()>;

  SessionCandidates(std::vector<TestPath> handed, bool are_own, Loader load_all);

  // Whether the candidates come from the session's own subsets, and not from the suite's latest plan.
  [[nodiscard]] bool are_own() const { return are_own_; }
  [[nodiscard]] std::span<const TestPath> handed() const { return handed_.tests; }
  std::span<const TestPath> all() { return everything().tests; }
  bool empty() { return handed_.tests.empty() && all().empty(); }

  [[nodiscard]] bool is_handed(const TestPath& test) const { return handed_.index.contains(test); }
  bool contains(const TestPath& test) { return is_handed(test) || everything().index.contains(test); }
  // Whether some candidate is `result` itself, or contains it as a file contains its cases.
  bool holds(const TestPath& result) { return handed_.index.holds(result) || everything().index.holds(result); }
  // Whether some candidate is this file or lies in it. The first of these two looks only at the handed tests.
  bool has_handed_file(const TestPath& file) { return handed_.has_file(file); }
  bool has_file(const TestPath& file) { return has_handed_file(file) || everything().has_file(file); }

 private:
  struct List {
    explicit List(std::vector<TestPath> paths) : tests(std::move(paths)), index(tests) {}
    bool has_file(const TestPath& file);

    std::vector<TestPath> tests;
    PathIndex index;
    std::vector<TestPath> files;  // The files of the tests that are finer than a whole file.
    std::optional<PathIndex> file_index;
  };

  List& everything();

  List handed_;
  bool are_own_;
  Loader load_all_;
  std::optional<List> all_;
};

}  // namespace smart_tests
