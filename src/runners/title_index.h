#pragma once

// Finds the file of a test by its title, because many reporters name no file unless they are set up to.

#include <span>
#include <string>
#include <vector>

#include "base/string_map.h"
#include "checkout/workspace.h"
#include "domain/file_finder.h"

namespace smart_tests {

// Indexes test files by the titles in them: texts in quotes, Gherkin titles, and the names of classes and functions.
// The files are read at the first lookup.
class TitleIndex {
 public:
  TitleIndex(const Workspace& workspace, FileFinder::Lister test_files)
      : workspace_(workspace), lister_(std::move(test_files)) {}

  std::vector<std::string> files_with(std::string_view title);

  // Returns the files that match most of the text of a suite's cases. Each of `cases` is a title, or several joined by
  // spaces.
  std::vector<std::string> files_of_suite(std::string_view suite, std::span<const std::string> cases);

 private:
  void load();
  std::span<const std::uint32_t> holders_of(std::string_view title);

  const Workspace& workspace_;
  FileFinder::Lister lister_;
  std::vector<std::string> files_;
  StringMap<std::vector<std::uint32_t>> holders_;
};

}  // namespace smart_tests
