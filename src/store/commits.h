#pragma once

// Stores the recorded commits, with their parents and changed files.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "domain/commit.h"
#include "store/store.h"

namespace smart_tests {

// Returns the hashes that are not stored. A commit from the edge of a shallow clone counts as missing, since a fuller
// clone can tell more about it.
std::vector<std::string> commits_missing(Store store, std::span<const std::string> hashes);

// Returns how many commits were new, or replaced a shallow record.
std::size_t save_commits(Store store, std::span<const Commit> commits);

// The hash may be abbreviated.
std::optional<Commit> find_commit(Store store, std::string_view hash);
std::vector<std::string> all_commit_hashes(Store store);

}  // namespace smart_tests
