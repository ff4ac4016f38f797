#pragma once

// What the edit of one file is about, as weighted names and words. The scores look for these in the tests.

#include <map>
#include <string_view>

#include "base/words.h"
#include "evidence/file_table.h"

namespace smart_tests {

struct FileDiff {
  FileId file = 0;
  // A definition that holds an edited line has weight 1. One in the same file that holds or uses it has less.
  std::map<Term, float> edited_names;
  // The terms of those names, of the file's name and of the edited lines.
  std::map<Term, float> terms;
};

// Pass an empty text for a version that does not exist or cannot be read.
FileDiff diff_of(FileId file, std::string_view path, std::string_view before, std::string_view after);

}  // namespace smart_tests
