#pragma once

#include <compare>
#include <string>
#include <vector>

namespace smart_tests {

struct Rename {
  std::string to;  // First, so that renames sort by the new name.
  std::string from;

  auto operator<=>(const Rename&) const = default;
};

// The files that a build is testing. Every list is sorted, and relative to the repository.
struct Change {
  // False if the change could not be worked out. `paths` then holds whatever part of it is certain.
  bool known = false;
  std::vector<std::string> paths;  // Deleted files and old names too.
  std::vector<std::string> deleted;
  std::vector<Rename> renames;
  std::string description;  // The range, or why it is unknown and the cure.

  // Adds the files of `other`.
  void include(const Change& other);

  bool operator==(const Change&) const = default;
};

}  // namespace smart_tests
