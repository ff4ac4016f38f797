#pragma once

#include <optional>
#include <span>
#include <string>

#include "checkout/summary_cache.h"
#include "checkout/workspace.h"
#include "domain/build.h"
#include "domain/source_map.h"

namespace smart_tests {

struct MapQuestion {
  const Build& build;
  const Rules& rules;
  std::span<const std::string> changed;  // Sorted. They have a place in the map even if they are gone.
  std::span<const std::string> tests;    // Sorted. Files that are tests even if their names do not say so.
  std::optional<Instant> edits_since;    // How far back to look for edits, if at all.
  std::size_t most_commits = 100'000;
};

// Of the build's repositories here, with its uncommitted edits. Throws Error if Git cannot give them.
SourceMap map_source(const Workspace& workspace, const MapQuestion& question, SummaryCache& cache);

}  // namespace smart_tests
