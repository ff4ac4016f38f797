#pragma once

// Many short lists of files in one allocation. The indexes of this folder have several lists for each file of a
// repository, and a vector for each list took most of the time of a session.

#include <cstdint>
#include <vector>

#include "evidence/file_table.h"

namespace smart_tests {

class FileLists {
 public:
  struct List {
    FileId newest = 0;        // Most lists have one file, which is then read without following a link.
    std::uint32_t older = 0;  // The link that holds the next file.
    std::uint32_t size = 0;
  };

  void add(List& list, FileId file) {
    if (list.size++ > 0) {
      links_.push_back({.file = list.newest, .older = list.older});
      list.older = static_cast<std::uint32_t>(links_.size() - 1);
    }
    list.newest = file;
  }

  // Visits the files in the opposite order to that in which they were added.
  void for_each(const List& list, const auto& visit) const {
    if (list.size > 0) visit(list.newest);
    for (std::uint32_t seen = 1, at = list.older; seen < list.size; ++seen, at = links_[at].older)
      visit(links_[at].file);
  }

 private:
  struct Link {
    FileId file = 0;
    std::uint32_t older = 0;
  };

  std::vector<Link> links_;
};

}  // namespace smart_tests
