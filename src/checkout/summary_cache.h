#pragma once

#include <array>
#include <string>

#include "base/string_map.h"
#include "relevance/file_summary.h"

namespace smart_tests {

// Summaries by blob id, so that a file is read once for each version of it. On disk they lie in shards, and a commit
// rewrites only those that it adds to. It is a cache: what cannot be read or written is done without.
class SummaryCache {
 public:
  // With no folder, it lasts only as long as this object.
  explicit SummaryCache(std::string folder = "") : folder_(std::move(folder)) {}

  // Null if it is not there. Pointers stay valid.
  const FileSummary* find(const std::string& key);
  const FileSummary* add(const std::string& key, FileSummary summary);

  // Writes the shards that have grown. Each keeps what was asked for, and about as much again for other branches.
  void save();

 private:
  struct Entry {
    FileSummary summary;
    bool used = false;
  };
  struct Shard {
    StringMap<Entry> entries;
    bool loaded = false;
    bool grown = false;
  };

  Shard& shard_of(const std::string& key);
  [[nodiscard]] std::string file_of(const Shard& shard) const;

  std::string folder_;
  std::array<Shard, 64> shards_;
};

}  // namespace smart_tests
