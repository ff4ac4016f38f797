#pragma once

#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "relevance/file_summary.h"

namespace smart_tests {

// What these lines import, include or require, each as a path with `/`. A relative one starts with `.`.
std::vector<std::string> imports_of(std::span<const std::string_view> lines);

using FileIndex = std::uint32_t;

// Finds the file that an import means, without knowing the project's search path.
class ImportResolver {
 public:
  explicit ImportResolver(std::span<const SourceFile> files);

  [[nodiscard]] std::optional<FileIndex> resolve(std::string_view import, FileIndex importer) const;

 private:
  // Of the files whose path ends so, the one nearest to the importer.
  [[nodiscard]] std::optional<FileIndex> nearest(std::string_view tail, FileIndex importer) const;

  std::span<const SourceFile> files_;
  // With and without the extension; a package's own file also by its folder.
  std::unordered_map<std::string_view, std::vector<FileIndex>> by_tail_;
};

}  // namespace smart_tests
