#include "checkout/summary_cache.h"

#include <algorithm>
#include <filesystem>
#include <utility>

#include "base/digest.h"
#include "base/error.h"
#include "base/packing.h"
#include "system/environment.h"
#include "system/files.h"

namespace smart_tests {
namespace {

struct StoredShard {
  int version = k_summary_version;
  std::vector<std::string> keys;
  std::vector<FileSummary> summaries;

  static void fields(auto& self, auto& visit) { visit(self.version, self.keys, self.summaries); }
};

StoredShard read_shard(const std::string& file) {
  try {
    auto stored = unpack<StoredShard>(read_bytes(open_for_reading(file).get(), file));
    if (stored.version == k_summary_version && stored.keys.size() == stored.summaries.size()) return stored;
  } catch (const Error&) {
    return {};
  }
  return {};
}

// Whole or not at all, since other processes read it meanwhile.
void write_shard(const std::string& file, const StoredShard& stored) {
  const std::string draft = fmt::format("{}.{:x}", file, random_number());
  std::error_code ignored;
  try {
    write_file(draft, pack(stored));
    std::filesystem::rename(draft, file, ignored);
  } catch (const Error&) {
    std::filesystem::remove(draft, ignored);
  }
}

}  // namespace

std::string SummaryCache::file_of(const Shard& shard) const {
  return fmt::format("{}/{:02}", folder_, &shard - shards_.data());
}

SummaryCache::Shard& SummaryCache::shard_of(const std::string& key) {
  Shard& shard = shards_.at(stable_hash(key) % shards_.size());
  if (std::exchange(shard.loaded, true) || folder_.empty()) return shard;
  StoredShard stored = read_shard(file_of(shard));
  for (std::size_t n = 0; n < stored.keys.size(); ++n)
    shard.entries.emplace(std::move(stored.keys[n]), Entry{.summary = std::move(stored.summaries[n])});
  return shard;
}

const FileSummary* SummaryCache::find(const std::string& key) {
  auto& entries = shard_of(key).entries;
  const auto found = entries.find(key);
  if (found == entries.end()) return nullptr;
  found->second.used = true;
  return &found->second.summary;
}

const FileSummary* SummaryCache::add(const std::string& key, FileSummary summary) {
  Shard& shard = shard_of(key);
  shard.grown = true;
  return &shard.entries.emplace(key, Entry{.summary = std::move(summary), .used = true}).first->second.summary;
}

void SummaryCache::save() {
  for (auto& shard : shards_) {
    if (!std::exchange(shard.grown, false) || folder_.empty()) continue;
    auto room = 16 + std::ranges::count_if(shard.entries, [](const auto& entry) { return entry.second.used; });
    StoredShard stored;
    for (const auto& [key, entry] : shard.entries) {
      if (!entry.used && --room < 0) continue;
      stored.keys.push_back(key);
      stored.summaries.push_back(entry.summary);
    }
    write_shard(file_of(shard), stored);
  }
}

}  // namespace smart_tests
