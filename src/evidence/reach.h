#pragma once

// Scores a file by the strongest chain of dependencies from it to a changed file. A file that imports a changed one,
// and names what was edited there, scores 1. The score falls with each further step, and with each weak edge.

#include <cstdint>
#include <span>
#include <vector>

#include "evidence/dependency_graph.h"
#include "evidence/file_diff.h"
#include "evidence/file_score.h"

namespace smart_tests {

struct Reach {
  FileScore score;
  std::uint32_t steps = 0;  // The length of the chain. A visit is two steps: to the URL, and from there to the file.
  bool imports = false;     // The file's own step is an import or a convention, and not a name or a visit.
  FileId next = 0;          // The file that this step leads to.
};

std::vector<Reach> reach_scores(const DependencyGraph& graph, std::span<const FileDiff> diffs);

}  // namespace smart_tests
