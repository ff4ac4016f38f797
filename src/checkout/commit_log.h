#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "checkout/git.h"
#include "domain/commit.h"

namespace smart_tests {

// HEAD, whatever its age, and its ancestors of the last `max_days` days. Parents come first.
std::vector<std::string> recent_commits(const Git& git, std::int64_t max_days);

// With their changes against each parent. A partial clone gives no line counts, which would need a download.
std::vector<Commit> read_commits(const Git& git, std::span<const std::string> hashes);

// `git log --numstat` output whose headers are one-line JSON objects. Throws Error, with the line.
std::vector<Commit> parse_git_log(std::string_view text);

}  // namespace smart_tests
