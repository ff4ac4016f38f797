#pragma once

// Turns an import such as `@utils/format`, or the name of a package in the same repository, into the paths that the
// project's manifests give it (manifests.h).

#include <map>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "evidence/file_table.h"

namespace smart_tests {

class Aliases {
 public:
  explicit Aliases(const FileTable& files);

  [[nodiscard]] bool empty() const { return shapes_.empty(); }
  // The paths count from the repository's root, and may lack an extension or name no file at all.
  [[nodiscard]] std::vector<std::string> paths_for(std::string_view import, std::string_view importer) const;

 private:
  using ByFolder = std::map<std::string_view, std::vector<std::string_view>>;

  // The aliases, by what their import has before any `*`, and then by the folder of their manifest.
  std::unordered_map<std::string_view, ByFolder> by_start_;
  // The length and the last letter of each start, which rule out most lookups.
  std::vector<std::pair<std::size_t, char>> shapes_;
};

}  // namespace smart_tests
