#pragma once

// Writes the dependency graph in the form that is stored and sent, from which the strategies select
// (affected_files.h). It keeps the paths and every edge but mere mentions, and nothing of the files' text but tags.

#include <cstdint>
#include <span>
#include <vector>

#include "base/time.h"
#include "domain/source_map.h"
#include "evidence/dependency_graph.h"

namespace smart_tests {

// A map for one request needs the files that are only in its change. A stored map serves other changes too.
enum class MapScope : std::uint8_t { with_change, without_change };

// `edited_at` has a time for each file of the graph.
std::vector<MappedFile> mapped_files_of(const DependencyGraph& graph, MapScope scope,
                                        std::span<const Instant> edited_at);

}  // namespace smart_tests
