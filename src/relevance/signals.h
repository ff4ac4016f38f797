#pragma once

#include <span>
#include <string>
#include <vector>

#include "domain/change.h"
#include "relevance/file_diff.h"
#include "relevance/file_summary.h"

namespace smart_tests {

// `files` are sorted by path, and hold every changed file. `found` has an entry for each of them. Each signal is
// defined in the file of its name.

// The share of one file's diff that a test's text has too, where the terms that few tests have count most.
void add_similarity(std::span<const SourceFile> files, std::span<const FileDiff> diffs, std::span<Relevance> found);

// The strongest chain of imports and names from a file to a changed one.
void add_reach(std::span<const SourceFile> files, std::span<const FileDiff> diffs, std::span<Relevance> found);

// The files of each past commit.
using PastCommits = std::vector<std::vector<std::string>>;

// The share of a changed file's commits that a test was in.
void add_co_change(std::span<const SourceFile> files, std::span<const FileDiff> diffs, const PastCommits& commits,
                   std::span<Relevance> found);

// All three for the most relevant tests, sorted by file.
std::vector<Relevance> relevance_of(std::span<const SourceFile> files, std::span<const FileDiff> diffs,
                                    const PastCommits& commits);

// `files.size()` if it is not there.
std::size_t index_in(std::span<const SourceFile> files, std::string_view path);

}  // namespace smart_tests
