#pragma once

// Scores a file by the share of a changed file's past commits that also touched it. This finds ties that no text
// shows, such as that of a schema to the test of its migration.

#include <span>
#include <vector>

#include "evidence/file_diff.h"
#include "evidence/file_score.h"

namespace smart_tests {

// The files of a larger commit are together by chance, as in a reformatting, so callers leave such commits out.
constexpr std::size_t k_largest_related_commit = 40;

// The files of each past commit, as far as the table still has them.
using PastCommits = std::vector<std::vector<FileId>>;

std::vector<FileScore> co_change_scores(const FileTable& files, std::span<const FileDiff> diffs,
                                        const PastCommits& commits);

}  // namespace smart_tests
