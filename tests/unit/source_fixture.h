#pragma once

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "base/sorted.h"
#include "evidence/dependency_graph.h"
#include "evidence/file_kinds.h"
#include "evidence/manifests.h"

namespace smart_tests {

using FileTexts = std::map<std::string, std::string>;

// The dependency graph of some files in memory. `deleted` are files that only the change has.
class SourceFixture {
 public:
  explicit SourceFixture(const FileTexts& texts, const FileTexts& deleted = {}, const PatternTable& routes = {})
      : graph_(table_of(texts, deleted), routes) {}

  [[nodiscard]] const DependencyGraph& graph() const { return graph_; }
  [[nodiscard]] FileId id(std::string_view path) const { return graph_.files().find(path).value_or(UINT32_MAX); }

  [[nodiscard]] std::vector<std::string> dependencies(std::string_view path, EdgeKind kind) const {
    std::vector<std::string> paths;
    for (const auto& edge : graph_.dependencies_of(id(path))) {
      if (edge.kind == kind) paths.push_back(graph_.files()[edge.file].path);
    }
    sort_unique(paths);
    return paths;
  }

 private:
  FileTable table_of(const FileTexts& texts, const FileTexts& deleted) {
    std::vector<SourceFile> files;
    for (const FileTexts* group : {&texts, &deleted}) {
      for (const auto& [path, text] : *group) {
        files.push_back(
            {.path = path,
             .summary = FileSummary(summaries_.emplace_back(
                 is_manifest(path) ? summarise_manifest(text) : summarise_file(text, is_test_by_name(path)))),
             .is_test = is_test_by_name(path),
             .is_only_in_change = group == &deleted});
      }
    }
    return FileTable(std::move(files));
  }

  std::deque<std::string> summaries_;
  DependencyGraph graph_;
};

}  // namespace smart_tests
