#pragma once

// What is recorded of a Git commit: its parents, the files that it changed, and when it was made.

#include <cstdint>
#include <string>
#include <vector>

#include "base/describe.h"
#include "base/time.h"

namespace smart_tests {

// The name on the absent side of an added or deleted file.
constexpr const char* k_no_file = "/dev/null";

struct FileChange {
  std::string path;  // The name before the commit.
  std::string path_to;
  std::int64_t lines_added = 0;
  std::int64_t lines_deleted = 0;
};
DESCRIBE_FIELDS(FileChange, path, path_to, lines_added, lines_deleted);

// If `path` has Git's form "old => new" or "dir/{old => new}/file", splits it into `path` and `path_to`.
void read_rename(FileChange& change);

struct Parent {
  std::string hash;
  std::vector<FileChange> changes;
};
DESCRIBE_FIELDS(Parent, hash, changes);

struct Signature {
  std::string email_sha256;
  Instant when = 0;
  int zone_minutes = 0;  // East of UTC.
};
DESCRIBE_FIELDS(Signature, email_sha256, when, zone_minutes);

// This is all that is kept of a commit. Its message, and people's names and plain addresses, are left out.
struct Commit {
  std::string hash;
  Signature author;
  Signature committer;
  bool shallow = false;  // At the edge of a shallow clone, so its parents are unknown.
  std::vector<Parent> parents;
};
DESCRIBE_FIELDS(Commit, hash, author, committer, shallow, parents);

}  // namespace smart_tests
