#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/time.h"
#include "domain/rules.h"

namespace smart_tests {

struct MappedFile {
  std::string path;
  std::vector<std::uint32_t> uses;    // Indexes of the files that it imports, or that its framework loads with it.
  std::vector<std::uint32_t> visits;  // Of the files that make the pages that it opens.
  std::vector<std::string> tags;      // As a test file declares them.
  Instant edited_at = 0;              // 0 if that was before `edits_known_since`.
};

// Which files of a commit use which. It holds names only, so a server can select by it.
struct SourceMap {
  std::string version;  // Of the code and the settings.
  std::string branch;
  std::vector<MappedFile> files;  // Sorted by path.
  Instant edits_known_since = 0;
  Rules rules;

  // Null if it is not there.
  [[nodiscard]] const MappedFile* find(std::string_view path) const;
};

}  // namespace smart_tests
