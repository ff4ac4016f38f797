#pragma once

// Learns one stored build, and writes its runs to the log that health, trends and strategies read.

#include <span>

#include "predict/learning.h"
#include "store/catalog.h"
#include "store/checkpoints.h"

namespace smart_tests {

// The runs that the sessions of one build and suite add up to. It holds no reports.
struct BuildRuns {
  RowId id = 0;
  Build build;
  std::vector<Run> runs;
  std::map<std::string, PublicId> last_sessions;  // The last session of each flavor label.
};

BuildRuns runs_of_build(RowId build, std::vector<SessionRecord> records, const Granularity& granularity);

// Adds a build to the history, and writes its runs to the log of runs.
void learn_and_log(Store store, const StoredGranularity& granularity, const BuildRuns& build, History& history,
                   Catalog& catalog);

}  // namespace smart_tests
