#pragma once

// The dependency graph of a commit's files, in the form in which it is stored and sent to a server.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/describe.h"
#include "base/time.h"
#include "domain/rules.h"

namespace smart_tests {

struct MappedFile {
  std::string path;
  std::vector<std::uint32_t> uses;    // Indexes of the files that it imports, or that its framework loads with it.
  std::vector<std::uint32_t> visits;  // Indexes of the files that make the pages that it opens.
  std::vector<std::string> tags;      // The tags that a test file declares in its source.
  Instant edited_at = 0;              // The time of its last edit, or 0 if that was before `edits_known_since`.
};

// Records which files of a commit use which. It holds names but no source code, so a server may select by it.
struct SourceMap {
  std::string version;  // Identifies the code and the settings that the map was made from.
  std::string branch;
  std::vector<MappedFile> files;  // Sorted by path.
  Instant edits_known_since = 0;
  Rules rules;

  // Gives null if the map has no such file.
  [[nodiscard]] const MappedFile* find(std::string_view path) const;
};
DESCRIBE_FIELDS(SourceMap, version, branch, files, edits_known_since, rules);

}  // namespace smart_tests
