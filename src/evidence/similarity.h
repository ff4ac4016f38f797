#pragma once

// Scores a test by the share of one file's diff that the test's text has too. Terms that few tests have count most,
// as in a search engine, with the diff as the query.

#include <span>
#include <vector>

#include "evidence/file_diff.h"
#include "evidence/file_score.h"

namespace smart_tests {

std::vector<FileScore> similarity_scores(const FileTable& files, std::span<const FileDiff> diffs);

}  // namespace smart_tests
