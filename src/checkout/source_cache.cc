#include "checkout/source_cache.h"

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <utility>

#include "base/digest.h"
#include "base/error.h"
#include "evidence/file_summary.h"
#include "system/environment.h"
#include "system/files.h"

namespace smart_tests {
namespace {

// A file is a checksum and then its entries. An entry is a key, a size, and a value that is padded to the size of a
// word. The numbers are words in this machine's byte order, so a file from another kind of machine fails the checksum.
using Word = std::uint64_t;

// So many unused entries are kept in a file, besides one for each used entry.
constexpr std::ptrdiff_t k_spare_entries = 16;

Word key_of(CachedKind kind, std::string_view object) {
  return stable_hash(object, std::to_underlying(kind));
}

Word checksum_of(std::string_view entries) {
  return stable_hash(entries, k_summary_version);
}

std::size_t padded(std::size_t size) {
  return (size + sizeof(Word) - 1) / sizeof(Word) * sizeof(Word);
}

Word take_word(std::string_view& bytes) {
  Word word = 0;
  std::memcpy(&word, bytes.data(), sizeof word);  // NOLINT(bugprone-suspicious-stringview-data-usage)
  bytes.remove_prefix(sizeof word);
  return word;
}

std::string_view bytes_of(const Word& word) {
  return {reinterpret_cast<const char*>(&word), sizeof word};
}

// Other processes may be reading the file, so it is replaced in one step.
void replace_file(const std::string& file, std::string_view content) {
  const std::string draft = fmt::format("{}.{:x}", file, random_number());
  std::error_code ignored;
  try {
    write_file(draft, content);
    std::filesystem::rename(draft, file, ignored);
  } catch (const Error&) {
    std::filesystem::remove(draft, ignored);
  }
}

}  // namespace

void SourceCache::Shard::add(Entry entry) {
  index.add(entry.key, static_cast<std::uint32_t>(entries.size()));
  entries.push_back(entry);
}

void SourceCache::Shard::read_entries() {
  std::string_view rest = stored.bytes();
  if (rest.size() < sizeof(Word) || rest.size() % sizeof(Word) != 0) return;
  if (const Word checksum = take_word(rest); checksum != checksum_of(rest)) return;
  while (rest.size() >= 2 * sizeof(Word)) {
    const Word key = take_word(rest);
    const auto value = rest.substr(sizeof(Word));
    const auto size = std::min<Word>(take_word(rest), value.size());
    add({.key = key, .value = value.substr(0, size)});
    rest.remove_prefix(padded(size));
  }
}

std::string SourceCache::Shard::bytes_to_store() const {
  auto room = k_spare_entries + std::ranges::count_if(entries, &Entry::is_used);
  std::size_t most = sizeof(Word);
  for (const auto& entry : entries) most += (2 * sizeof(Word)) + padded(entry.value.size());
  std::string bytes(sizeof(Word), '\0');
  bytes.reserve(most);
  // The used entries go first, so that a file is in the order of last use, and the longest unused are dropped.
  for (const bool used : {true, false}) {
    for (const auto& entry : entries) {
      if (entry.is_used != used || (!used && --room < 0)) continue;
      bytes.append(bytes_of(entry.key)).append(bytes_of(entry.value.size())).append(entry.value);
      bytes.resize(padded(bytes.size()));
    }
  }
  bytes.replace(0, sizeof(Word), bytes_of(checksum_of(std::string_view(bytes).substr(sizeof(Word)))));
  return bytes;
}

std::string SourceCache::file_of(const Shard& shard) const {
  return fmt::format("{}/{:02}", folder_, &shard - shards_.data());
}

// The high bits choose the shard, since its index goes by the low ones.
SourceCache::Shard& SourceCache::shard_of(std::uint64_t key) {
  Shard& shard = shards_.at((key >> 32) % shards_.size());
  if (!std::exchange(shard.is_loaded, true) && !folder_.empty()) {
    shard.stored = MemoryMap(file_of(shard));
    shard.read_entries();
  }
  return shard;
}

std::optional<std::string_view> SourceCache::find(CachedKind kind, std::string_view object) {
  const Word key = key_of(kind, object);
  Shard& shard = shard_of(key);
  const auto found = shard.index.find(key, [&](std::uint32_t each) { return shard.entries[each].key == key; });
  if (!found) return std::nullopt;
  shard.entries[*found].is_used = true;
  return shard.entries[*found].value;
}

std::string_view SourceCache::add(CachedKind kind, std::string_view object, std::string value) {
  if (const auto known = find(kind, object)) return *known;
  const Word key = key_of(kind, object);
  Shard& shard = shard_of(key);
  shard.has_grown = true;
  shard.add({.key = key, .value = added_.emplace_back(std::move(value)), .is_used = true});
  return added_.back();
}

void SourceCache::save() {
  for (auto& shard : shards_) {
    if (std::exchange(shard.has_grown, false) && !folder_.empty()) replace_file(file_of(shard), shard.bytes_to_store());
  }
}

}  // namespace smart_tests
