#pragma once

#include <cstdint>
#include <deque>
#include <string_view>
#include <unordered_map>

#include "domain/test_path.h"
#include "store/store.h"

namespace smart_tests {

// The paths that a suite's results have named, numbered from 1, so that a stored result takes a few bytes.
// It is valid for one transaction.
class Catalog {
 public:
  using Number = std::uint32_t;

  Catalog(Store store, RowId suite);

  // Gives a new path the next number. The empty path is 0.
  Number number_of(const TestPath& path);

  // Writes the paths that are new since the last call.
  void save();

  [[nodiscard]] const TestPath& path(Number number) const;
  [[nodiscard]] const std::deque<TestPath>& paths() const { return paths_; }

 private:
  Store store_;
  RowId suite_;
  std::deque<TestPath> paths_{TestPath()};
  std::size_t saved_ = 0;
  std::unordered_map<std::string_view, Number> numbers_;  // Filled on first use.
};

}  // namespace smart_tests
