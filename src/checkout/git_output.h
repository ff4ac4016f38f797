#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "domain/change.h"
#include "domain/commit.h"

// Reads what Git prints with `-z`. Each throws Error for output that is cut short.
namespace smart_tests {

std::vector<std::string_view> nul_separated(std::string_view output);

// A path inside the repository in `folder`, as it is stored.
std::string path_in(std::string_view folder, std::string_view path);

// `diff-tree --name-status`.
Change parse_name_status(std::string_view output, std::string_view folder);

// `status --porcelain=v1`. Untracked files count only if they are source code.
Change parse_status(std::string_view output, std::string_view folder);

// `diff-tree --stdin --raw`: the files of each commit.
std::vector<std::vector<std::string>> parse_commit_files(std::string_view output);

// `diff-tree --stdin --always --raw`, perhaps with `--numstat`, for one pair of commit and parent after another.
void parse_changes(std::string_view output, const std::vector<Parent*>& parents);

// "added TAB deleted TAB path"; a binary file has "-" for both.
void read_line_counts(std::string_view line, FileChange& change);

// Without `-z`, Git puts an unusual name in quotes, with C's escapes.
std::string unquoted_path(std::string_view name);

}  // namespace smart_tests
