#pragma once

// Finds the files that a change can affect, by following a source map's edges backwards from the changed files.
// It works on the stored form of the dependency graph, so a server can do it without the source.

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "domain/source_map.h"

namespace smart_tests {

// The shortest chain of dependencies from a file to a changed one. The numbers are indexes into the map's files.
struct DependencyChain {
  std::uint32_t changed = 0;
  std::uint32_t next = 0;             // The first file on the way, which may be the changed one.
  std::optional<std::uint32_t> page;  // The first file on the way that is reached by opening a URL.
};

// A chain for each file of the map, or nothing if the change cannot affect it.
std::vector<std::optional<DependencyChain>> chains_to(const SourceMap& map, std::span<const std::string> changed);

// Those of the changed files that none of the given test files depends on, at any distance.
std::vector<std::string> changes_without_tests(const SourceMap& map, std::span<const std::string> changed,
                                               std::vector<std::uint32_t> tests);

}  // namespace smart_tests
