#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/words.h"

namespace smart_tests {

// Raise this whenever summaries would come out differently: cached ones are then made again.
constexpr int k_summary_version = 2;

// Larger files are data, whatever their names.
constexpr std::size_t k_largest_source = 1 << 20;

// What relevance needs of a file's content. It does not depend on the file's name, so it can be cached by blob id.
struct FileSummary {
  std::vector<Term> terms;           // Sorted. The names that it mentions, and in a test their words too.
  std::vector<std::uint8_t> counts;  // Of each term; only in a test.
  std::vector<Term> defined;         // Sorted.
  std::vector<std::string> imports;
  std::vector<std::string> visits;
  std::vector<std::string> tags;  // Only in a test.

  static void fields(auto& self, auto& visit) {
    visit(self.terms, self.counts, self.defined, self.imports, self.visits, self.tags);
  }
};

// Empty for a file that is huge or binary. Of a generated one it has only the imports.
FileSummary summarise_file(std::string_view text, bool is_test);

struct SourceFile {
  std::string path;
  bool is_test = false;
  const FileSummary* summary = nullptr;  // Never null.
};

}  // namespace smart_tests
