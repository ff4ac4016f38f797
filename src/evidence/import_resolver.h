#pragma once

// Finds the file that an import means, without knowing the project's search path.
//
// An import such as `shop/cart` may mean any file whose path ends so, with any extension. Of several, the one nearest
// to the importer is taken. Whatever an alias leads to (aliases.h) is taken too.

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "base/hash_index.h"
#include "evidence/aliases.h"
#include "evidence/file_table.h"

namespace smart_tests {

// A name that more files have than this does not tell which of them is meant.
constexpr std::size_t k_most_namesakes = 32;

class ImportResolver {
 public:
  explicit ImportResolver(const FileTable& files);

  // Appends the file that the import means, if it is one of ours. If that file is only in the change, as a deleted one
  // is, the file that the import means without it is appended too.
  void resolve(std::string_view import, FileId importer, std::vector<FileId>& found);
  // Starts to load the part of the index that `resolve` will read first for this import.
  void prefetch(std::string_view import) const;

 private:
  // A path by which a file can be imported: its own without the extension, or its folder's.
  struct ImportPath {
    std::string_view text;
    FileId file = 0;
    bool is_only_in_change = false;
  };
  // The last segments of some import paths. Every last segment is indexed, but longer suffixes only where many paths
  // share the last one, as with `index` or `utils`. That keeps the index small enough for the processor's cache.
  struct Suffix {
    std::string_view text;
    std::uint32_t first = 0;  // Its paths are a range of `paths_by_suffix_`.
    std::uint32_t count = 0;
  };

  std::uint32_t count_suffix(std::string_view text);
  [[nodiscard]] const Suffix* find_suffix(std::string_view text) const;
  void collect_candidates(std::string_view suffix);
  std::optional<FileId> nearest(std::string_view suffix);
  std::optional<FileId> beside_importer(std::string_view import);
  std::optional<FileId> in_workspace_package(std::string_view import);
  std::optional<FileId> best_match(std::string_view import);
  void add_aliased_files(std::string_view import, std::vector<FileId>& found) const;

  const FileTable& files_;
  Aliases aliases_;
  std::vector<Suffix> suffixes_;
  HashIndex index_;
  std::vector<ImportPath> paths_by_suffix_;

  // The search that is under way.
  FileId importer_ = 0;
  bool only_present_files_ = false;
  bool met_file_only_in_change_ = false;
  std::vector<ImportPath> candidates_;
};

}  // namespace smart_tests
