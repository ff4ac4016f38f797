#pragma once

// Reads the commits that `record commit` and `record build` store: their times, hashed addresses and changed files.
// Messages and content are never read.

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "checkout/git.h"
#include "domain/commit.h"

namespace smart_tests {

// The commit `head`, whatever its age, and its ancestors of the last `max_days` days. Parents come first.
std::vector<std::string> recent_commits(const Git& git, const std::string& head, std::int64_t max_days);

// Reads the commits with their changes against each parent. A partial clone gives no line counts, since those would
// need a download.
std::vector<Commit> read_commits(const Git& git, std::span<const std::string> hashes);

// Reads `git log --numstat` output whose headers are one-line JSON objects. Throws Error, with the line.
std::vector<Commit> parse_git_log(std::string_view text);

}  // namespace smart_tests
