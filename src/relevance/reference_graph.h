#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "relevance/file_summary.h"
#include "relevance/imports.h"

namespace smart_tests {

struct Reference {
  FileIndex user = 0;
  float strength = 0;  // 1 for an import; for names, more the more they are and the rarer.
  bool imports = false;
};

// Which files use which: by an import, or by a name that the other defines or is named after. Names find what imports
// hide, such as the same package in Java or Go, autoloading in Rails, or `import networkx as nx`.
class ReferenceGraph {
 public:
  explicit ReferenceGraph(std::span<const SourceFile> files);

  [[nodiscard]] std::span<const Reference> users_of(FileIndex file) const { return users_[file]; }
  // The strengths of all its own references together.
  [[nodiscard]] float uses_of(FileIndex file) const { return uses_[file]; }
  // From 0 to 1: how surely a mention of this name means one of the files that define it.
  [[nodiscard]] float strength_of(Term name) const;

 private:
  struct Name {
    std::vector<FileIndex> definers;
    std::uint32_t mentions = 0;
    float strength = 0;
  };

  void collect_names(std::span<const SourceFile> files);

  std::unordered_map<Term, Name> names_;
  std::vector<std::vector<Reference>> users_;
  std::vector<float> uses_;
};

}  // namespace smart_tests
