#pragma once

// Keeps what was worked out from Git's objects, so that each blob is summarised and each commit is diffed only once.
// An object never changes, so an entry is never stale.
//
// On disk the entries are spread over 64 files, and a session rewrites only those that it adds to. They are not
// compressed, since they are mostly hashes and are used in place. A file that cannot be read or written is done
// without.

#include <array>
#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/hash_index.h"
#include "system/memory_map.h"

namespace smart_tests {

enum class CachedKind : std::uint8_t { source_summary, test_summary, files_of_commit, manifest_summary };

class SourceCache {
 public:
  // With no folder, the cache lasts only as long as this object.
  explicit SourceCache(std::string folder = "") : folder_(std::move(folder)) {}
  // A copy would hold views into the original. A move leaves the values where they are.
  SourceCache(SourceCache&&) = default;

  // Both give a view that lasts as long as the cache, and is aligned for 32-bit numbers.
  std::optional<std::string_view> find(CachedKind kind, std::string_view object);
  std::string_view add(CachedKind kind, std::string_view object, std::string value);

  // Writes the files that have grown. Each keeps what was asked for, and about as much again for other branches.
  void save();

 private:
  struct Entry {
    std::uint64_t key = 0;
    std::string_view value;
    bool is_used = false;
  };
  struct Shard {
    MemoryMap stored;
    std::vector<Entry> entries;
    HashIndex index;
    bool is_loaded = false;
    bool has_grown = false;

    void add(Entry entry);
    void read_entries();
    [[nodiscard]] std::string bytes_to_store() const;
  };

  Shard& shard_of(std::uint64_t key);
  [[nodiscard]] std::string file_of(const Shard& shard) const;

  std::string folder_;
  std::array<Shard, 64> shards_;
  std::deque<std::string> added_;
};

}  // namespace smart_tests
