#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "domain/commit.h"
#include "store/store.h"

namespace smart_tests {

// A commit from the edge of a shallow clone counts as missing: a deeper clone can tell more.
std::vector<std::string> commits_missing(Store store, std::span<const std::string> hashes);

// Gives how many were new, or completed a shallow one.
std::size_t save_commits(Store store, std::span<const Commit> commits);

// The hash may be abbreviated.
std::optional<Commit> find_commit(Store store, std::string_view hash);
std::vector<std::string> all_commit_hashes(Store store);

}  // namespace smart_tests
