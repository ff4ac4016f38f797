#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "domain/commit.h"
#include "store/store.h"

namespace smart_tests {

// A commit from the edge of a shallow clone does not count: a deeper clone can tell more.
bool has_whole_commit(Store store, std::string_view hash);

// True if it was new, or completed a shallow one.
bool save_commit(Store store, const Commit& commit);

std::optional<Commit> find_commit(Store store, std::string_view hash);
std::vector<std::string> all_commit_hashes(Store store);

}  // namespace smart_tests
