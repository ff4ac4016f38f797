#pragma once

// Parses what Git prints with `-z`, without running it. Each parser throws Error for output that is cut short.

#include <string>
#include <string_view>
#include <vector>

#include "domain/change.h"
#include "domain/commit.h"

namespace smart_tests {

std::vector<std::string_view> nul_separated(std::string_view output);

// The stored form of a path inside the repository that is checked out in `folder`.
std::string path_in(std::string_view folder, std::string_view path);

// Reads `diff-tree --name-status`.
Change parse_name_status(std::string_view output, std::string_view folder);

// Reads `status --porcelain=v1`. Untracked files count only if they are source code.
Change parse_status(std::string_view output, std::string_view folder);

// Reads `diff-tree --stdin --raw`, and gives the paths of each commit with a NUL after each.
std::vector<std::string> parse_commit_files(std::string_view output);

// Reads `diff-tree --stdin --always --raw`, perhaps with `--numstat`, for one pair of commit and parent after another.
void parse_changes(std::string_view output, const std::vector<Parent*>& parents);

// Reads "added TAB deleted TAB path". A binary file has "-" for both counts.
void read_line_counts(std::string_view line, FileChange& change);

// Undoes the quotes and C escapes that Git gives an unusual name when it runs without `-z`.
std::string unquoted_path(std::string_view name);

}  // namespace smart_tests
