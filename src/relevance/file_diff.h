#pragma once

#include <map>
#include <string>
#include <string_view>

#include "base/words.h"

namespace smart_tests {

// What an edit of one file is about.
struct FileDiff {
  std::string path;
  // The names of the definitions that hold an edited line, with weight 1; and with less, of those in the same file
  // that hold or use them.
  std::map<Term, float> touched;
  // Those names, the file's name and the edited lines, as weighted terms.
  std::map<Term, float> terms;
};

// A side that does not exist, or cannot be had, is empty.
FileDiff diff_of(std::string path, std::string_view before, std::string_view after);

}  // namespace smart_tests
