#pragma once

#include <string>
#include <string_view>

#include "base/string_map.h"
#include "domain/change.h"
#include "domain/test_path.h"

namespace smart_tests {

// How a test stands to a change, as far as names tell. The views point into the change.
struct ChangeSignals {
  bool own_file_changed = false;
  std::string_view namesake;   // A changed file that the test is named after: `cart.py` for `test_cart.py`.
  std::string_view neighbour;  // The changed file whose path has the most in common with the test's.
  float closeness = 0;         // To that file, from 0 to 1.
};

class ChangeIndex {
 public:
  // `change` must outlive the index.
  explicit ChangeIndex(const Change& change);

  // `source` is the file that defines the test, if its path names none.
  [[nodiscard]] ChangeSignals signals_for(const TestPath& test, std::string_view source) const;

 private:
  const Change& change_;
  StringMap<std::string_view> by_class_;
  StringMap<std::string_view> by_subject_;
  StringMap<std::string_view> by_word_;
};

}  // namespace smart_tests
