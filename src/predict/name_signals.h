#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "domain/change.h"

namespace smart_tests {

// How a test stands to a change, as far as names tell. Pointers and views lead into the change.
struct NameSignals {
  bool own_file = false;
  std::string_view namesake;  // A changed file that the test is named after: `cart.py` for `test_cart.py`.

  // Shares of the test's words, with the words that few tests have counting most.
  float name_overlap = 0;  // In the name of one changed file,
  std::string_view similar_name;
  float name_overlap_any = 0;  // or of any.
  float path_overlap = 0;      // With its folders, in one changed path.
  std::string_view similar_path;

  float folder_match = 0;  // How many of its innermost folders a changed file shares, in any source tree.
  const Relevance* relevance = nullptr;
};

// The folder, or package, of a file or a dotted class.
std::string_view home_of(std::string_view subject);

// `subjects` are the tests' files, or their classes where no file is known. Of an unknown change only `own_file` is
// told.
std::vector<NameSignals> name_signals(std::span<const std::string> subjects, const Change& change);

}  // namespace smart_tests
