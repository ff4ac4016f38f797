#pragma once

// The files of one version of the code, numbered in the order of their paths. Each path is held here once, and the
// rest of this folder refers to a file by its id.

#include <algorithm>
#include <cstdint>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>
#include <vector>

#include "evidence/file_summary.h"

namespace smart_tests {

using FileId = std::uint32_t;
using FileIds = std::ranges::iota_view<FileId, FileId>;

struct SourceFile {
  std::string path;
  FileSummary summary;
  bool is_test = false;
  bool is_changed = false;
  bool is_uncommitted = false;  // It was read from the working tree.
  // The change deletes the file, or it is of a kind that the graph otherwise leaves out. It is here so that its users
  // can be found, and it never takes an edge away from a file that is really there.
  bool is_only_in_change = false;
};

class FileTable {
 public:
  // Of files with the same path, the first is kept. Each Go package is added as a file of its own, named like its
  // folder with a final slash, so that an import of the package is one edge and not one for each of its files.
  explicit FileTable(std::vector<SourceFile> files);

  [[nodiscard]] std::size_t size() const { return files_.size(); }
  [[nodiscard]] const SourceFile& operator[](FileId file) const { return files_[file]; }
  [[nodiscard]] FileIds ids() const { return {FileId{0}, static_cast<FileId>(files_.size())}; }

  // The summary that a loop over the files will reach in so many steps, or the last one. It is for prefetching.
  [[nodiscard]] const FileSummary& summary_ahead(FileId file, std::size_t steps) const {
    return files_[std::min(file + steps, files_.size() - 1)].summary;
  }

  [[nodiscard]] std::optional<FileId> find(std::string_view path) const;
  [[nodiscard]] FileIds starting_with(std::string_view prefix) const;

 private:
  std::vector<SourceFile> files_;
};

// The path under which the table holds the package of a Go file.
std::string go_package_of(std::string_view path);

}  // namespace smart_tests
