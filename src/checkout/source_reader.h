#pragma once

// Reads a checkout's source into the dependency graph, and answers the two questions that are put to it: which tests
// are relevant to a change, and what the source map is. Only paths and scores come out, never the source itself.
//
// A command usually asks both of the same code, so the reader keeps its last graph.

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "checkout/changed_texts.h"
#include "checkout/past_commits.h"
#include "checkout/source_cache.h"
#include "checkout/source_scope.h"
#include "domain/change.h"
#include "domain/source_map.h"
#include "evidence/dependency_graph.h"

namespace smart_tests {

struct MapOptions {
  std::vector<std::string> changed;  // Sorted. These get a place in the map even if they are deleted.
  std::optional<EditWindow> edits;   // Without it, the map does not tell when files were committed to.
  Instant time_of_uncommitted_edits = 0;
};

// Both questions throw Error if Git cannot give the source.
class SourceReader {
 public:
  // With no folder, nothing is cached on disk.
  explicit SourceReader(std::string cache_folder = "") : cache_(std::move(cache_folder)) {}

  // Fills in `relevance`, `harmless` and `source_read` of a known change.
  void add_relevance(const SourceScope& scope, Change& change);

  // The map's files and `edits_known_since`. The caller knows the rest.
  SourceMap map(const SourceScope& scope, const MapOptions& options);

  // Whether the last graph was read from this commit, which is then known to be in the checkout.
  [[nodiscard]] bool has_read(const std::string& commit) const;

  void save_cache() { cache_.save(); }

 private:
  const DependencyGraph& read_graph(const SourceScope& scope, const Change& change, ChangedTexts& texts);

  SourceCache cache_;
  std::optional<DependencyGraph> graph_;
  SourceScope scope_of_graph_;
  std::vector<std::string> changed_in_graph_;
};

}  // namespace smart_tests
