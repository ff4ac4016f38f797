#pragma once

// Which files depend on which, as far as their text shows. There is one graph, and it has two users.
//
// The ranking follows every edge, by its strength, to score the tests near a change (reach.h). The strategies must
// not miss a test, so they follow every edge but mere mentions, however weak it is (source_map_export.h).
//
// The edges come from imports (import_resolver.h), names (name_index.h), conventions (implicit_dependencies.h) and the
// URLs that a test opens (web_routes.h).

#include <span>
#include <vector>

#include "domain/rules.h"
#include "evidence/edge.h"
#include "evidence/file_table.h"
#include "evidence/name_index.h"

namespace smart_tests {

class DependencyGraph {
 public:
  // `routes` is the `[routes]` of the settings. `visits` has the URLs that each test file was seen to open as it ran.
  DependencyGraph(FileTable files, const PatternTable& routes, const PatternTable& visits = {});

  [[nodiscard]] const FileTable& files() const { return files_; }
  [[nodiscard]] const NameIndex& names() const { return names_; }

  // There is at most one edge to each other file.
  [[nodiscard]] std::span<const Edge> dependencies_of(FileId file) const {
    return std::span(edges_).subspan(first_edge_[file], first_edge_[file + 1] - first_edge_[file]);
  }

 private:
  FileTable files_;
  NameIndex names_;
  std::vector<Edge> edges_;  // Those of one file after another.
  std::vector<std::size_t> first_edge_;
};

}  // namespace smart_tests
