#pragma once

// All that the dependency graph and the scores need from one file's content: its imports, and hashes of its names.
//
// A summary does not depend on the file's path, so it can be cached by Git's blob id. It is one flat run of bytes that
// is read in place, because a large repository loads tens of thousands of them for every session.

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/words.h"

namespace smart_tests {

// Raise this whenever summaries would come out differently, so that cached ones are made again.
constexpr int k_summary_version = 4;

// A larger file is taken to be data, whatever its name.
constexpr std::size_t k_largest_source = 1 << 20;

// The bytes of a summary. A huge or binary file has an empty one, and a generated file has only its imports.
std::string summarise_file(std::string_view text, bool is_test);
// The same for a manifest (manifests.h), which has only aliases, and its set-up files as imports.
std::string summarise_manifest(std::string_view text);

// A view of the bytes that `summarise_file` gave. They must outlive it, and be aligned for a Term.
class FileSummary {
 public:
  FileSummary() = default;
  explicit FileSummary(std::string_view bytes);

  // The names that the file mentions, sorted. A test also has the words of those names.
  [[nodiscard]] std::span<const Term> terms() const;
  // How often each term occurs. Only a test has counts.
  [[nodiscard]] std::span<const std::uint8_t> counts() const;
  // The names of the functions, types and constants that the file defines, sorted.
  [[nodiscard]] std::span<const Term> definitions() const;

  // As `imports_of`, `visited_urls_of` and `declared_tags_of` give them. Only a test has tags.
  [[nodiscard]] std::vector<std::string_view> imports() const;
  [[nodiscard]] std::vector<std::string_view> visited_urls() const;
  [[nodiscard]] std::vector<std::string_view> tags() const;
  [[nodiscard]] std::vector<std::string_view> aliases() const;

  // These start to load a part of the bytes, which lie scattered in the source cache, for a loop that will soon read
  // it.
  void prefetch_terms() const;
  void prefetch_definitions() const;
  void prefetch_imports() const;

 private:
  [[nodiscard]] std::string_view section(std::size_t number) const;

  std::string_view bytes_;
  std::array<std::uint32_t, 7> section_ends_{};  // Copied out, so that an empty section is known without a cache miss.
};

}  // namespace smart_tests
