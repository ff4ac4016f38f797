#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "checkout/git.h"

namespace smart_tests {

struct TreeEntry {
  std::string path;
  std::string blob;
};

// The regular files of a commit, less those whose content a partial clone has not downloaded.
std::vector<TreeEntry> tree_of(const Git& git, const std::string& commit);

// Gives `take` the index and content of each of `objects` (ids, or COMMIT:PATH) that is a blob of at most `largest`
// bytes. It holds only a few megabytes at a time.
void read_blobs(const Git& git, std::span<const std::string> objects, std::size_t largest,
                const std::function<void(std::size_t, std::string_view)>& take);

// The files of each of the last commits up to `commit`, as far as the clone has them.
std::vector<std::vector<std::string>> files_of_commits(const Git& git, const std::string& commit, std::size_t count);

}  // namespace smart_tests
