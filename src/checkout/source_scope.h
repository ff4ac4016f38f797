#pragma once

// Which version of the code to read: the commits of a build's repositories, and the edits on top of them.

#include <string>
#include <vector>

#include "checkout/git.h"
#include "domain/rules.h"

namespace smart_tests {

// One repository's part of a change.
struct SourceRange {
  Git git;
  std::string folder;  // Relative to the main checkout.
  std::string base;    // The commit where the change begins. Empty if everything is new, or if no change is read.
  std::string tip;
};

struct SourceScope {
  std::vector<SourceRange> ranges;
  std::string root;                 // The main checkout. Empty if there is no working tree to read.
  std::vector<std::string> edited;  // Sorted. These are taken from the working tree, and not from a commit.
  std::vector<std::string> tests;   // Sorted. These are tests even though their names do not say so.
  PatternTable routes;              // The `[routes]` of the settings.
  PatternTable visits;              // The URLs that each test file was seen to open.
};

}  // namespace smart_tests
