#pragma once

// One edge of the dependency graph: why a file depends on another, and how strongly.

#include <cstdint>

#include "evidence/file_table.h"

namespace smart_tests {

// From the weakest evidence to the strongest. Where several kinds hold for a pair of files, the edge has the strongest.
enum class EdgeKind : std::uint8_t {
  mention,   // It mentions a name that the other file defines. That may be chance, so only the ranking follows it.
  visit,     // It opens a URL whose page the other file makes.
  by_name,   // It names a class or a component that is loaded from the other file without an import.
  implicit,  // A convention ties them together: see implicit_dependencies.h.
  explicit_import,
};

struct Edge {
  FileId file = 0;
  float strength = 0;  // From 0 to 1: how likely a change to that file is to matter here. Only the ranking uses it.
  EdgeKind kind = EdgeKind::mention;
};

}  // namespace smart_tests
