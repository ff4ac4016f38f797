#pragma once

// How closely each test file is related to a change, by the source alone. This is what lets the ranking work from the
// first run. It joins the scores of similarity.h, reach.h and co_change.h, and only paths and scores come out.

#include <span>
#include <vector>

#include "domain/change.h"
#include "evidence/co_change.h"
#include "evidence/dependency_graph.h"
#include "evidence/file_diff.h"

namespace smart_tests {

// The result is stored with every session, so it holds only the most relevant tests.
constexpr std::size_t k_most_relevant_tests = 1000;

// Sorted by file.
std::vector<Relevance> relevance_of(const DependencyGraph& graph, std::span<const FileDiff> diffs,
                                    const PastCommits& commits);

}  // namespace smart_tests
