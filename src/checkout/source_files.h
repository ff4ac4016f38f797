#pragma once

// Gathers the files of the dependency graph with their summaries: from the cache if it can, and else from Git's blobs
// or the working tree.

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "checkout/git_objects.h"
#include "checkout/source_cache.h"
#include "checkout/source_scope.h"
#include "evidence/file_table.h"

namespace smart_tests {

class SourceFiles {
 public:
  // `changed` is sorted. The cache must outlive the table that `finish` gives.
  SourceFiles(const SourceScope& scope, std::span<const std::string> changed, SourceCache& cache);

  // The files that are not in the cache get their summaries when `blobs` is read, which must be while `tree` lives.
  void add_tree(const SourceRange& range, const GitTree& tree, BlobBatch& blobs);

  // Adds a changed file that no tree may have, as when it is deleted. Its last text gives the names that it defined.
  void add_changed(const std::string& path, std::string_view text);

  FileTable finish() &&;

 private:
  [[nodiscard]] SourceFile file_at(std::string path) const;
  [[nodiscard]] bool is_routed(const std::string& path) const;
  [[nodiscard]] bool exists_here(const std::string& path) const;
  FileSummary summary_of(const SourceFile& file, std::string_view text);

  const SourceScope& scope_;
  std::span<const std::string> changed_;
  SourceCache& cache_;
  std::vector<SourceFile> files_;
  std::vector<SourceFile> changed_files_;
  std::vector<std::string> committed_tests_;
};

// The content of a file of the working tree, or "" if it is missing or huge. A link is not followed, since it may lead
// anywhere.
std::string working_text(const std::string& file);

}  // namespace smart_tests
