#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/time.h"

namespace smart_tests {

// The name on the absent side of an added or deleted file.
constexpr const char* k_no_file = "/dev/null";

struct FileChange {
  std::string path;  // Before.
  std::string path_to;
  std::int64_t lines_added = 0;
  std::int64_t lines_deleted = 0;
};

// Sets both names, if `path` is Git's "old => new" or "dir/{old => new}/file".
void read_rename(FileChange& change);

struct Parent {
  std::string hash;
  std::vector<FileChange> changes;
};

struct Signature {
  std::string email_sha256;
  Instant when = 0;
  int zone_minutes = 0;  // East of UTC.
};

// All that is kept of a commit: no message, no name, no address.
struct Commit {
  std::string hash;
  Signature author;
  Signature committer;
  bool shallow = false;  // At the edge of a shallow clone, so its parents are unknown.
  std::vector<Parent> parents;
};

}  // namespace smart_tests
