#pragma once

// Which files define each name, and which names each file mentions.
//
// Names find the dependencies that imports hide: a class of the same Java package, a constant that Rails autoloads, or
// `nx.shortest_path` after `import networkx as nx`.

#include <span>
#include <vector>

#include "base/hash_index.h"
#include "base/prefetch.h"
#include "evidence/file_lists.h"
#include "evidence/file_table.h"

namespace smart_tests {

class NameIndex {
 public:
  struct Name {
    Term term = 0;
    FileLists::List definers;    // The files that define the name, or are named after it.
    FileLists::List providers;   // The files that their language or framework loads by this name, with no import.
    std::uint32_t mentions = 0;  // How many files mention it. They are not counted if both lists are empty.
    // From 0 to 1: how surely a mention means one particular definer. A rare name with one definer scores highest.
    float specificity = 0;
  };

  explicit NameIndex(const FileTable& files);

  // Null if no file defines or provides it.
  [[nodiscard]] const Name* find(Term term) const;

  void for_each_mention(FileId file, const auto& visit) const {
    constexpr std::size_t k_ahead = 16;
    for (std::size_t at = first_mention_[file]; at < first_mention_[file + 1]; ++at) {
      if (at + k_ahead < mentioned_.size()) prefetch_memory(&names_[mentioned_[at + k_ahead]]);
      visit(names_[mentioned_[at]]);
    }
  }
  void for_each_file(const FileLists::List& list, const auto& visit) const { lists_.for_each(list, visit); }

 private:
  Name& ensure(Term term);
  void add_definer(const SourceFile& source, FileId file);
  void add_provider(const SourceFile& source, FileId file);
  void find_mentions(const FileTable& files, const std::vector<bool>& included);

  std::vector<Name> names_;
  HashIndex index_;
  FileLists lists_;
  std::vector<std::uint32_t> mentioned_;  // Indexes into `names_`, for one file after another.
  std::vector<std::size_t> first_mention_;
};

}  // namespace smart_tests
