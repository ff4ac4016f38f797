#include "evidence/file_summary.h"

#include <algorithm>
#include <array>

#include "base/prefetch.h"
#include "base/sorted.h"
#include "base/text.h"
#include "evidence/browser_tests.h"
#include "evidence/imports.h"
#include "evidence/manifests.h"
#include "evidence/source_lines.h"

namespace smart_tests {
namespace {

// A summary starts with the offset at which each section ends. The sections of terms come first, to be aligned.
constexpr std::size_t k_terms = 0;
constexpr std::size_t k_definitions = 1;
constexpr std::size_t k_counts = 2;
constexpr std::size_t k_imports = 3;
constexpr std::size_t k_urls = 4;
constexpr std::size_t k_tags = 5;
constexpr std::size_t k_aliases = 6;
using Sections = std::array<std::string, 7>;
using SectionEnds = std::array<std::uint32_t, std::tuple_size_v<Sections>>;

// Shorter names, such as `i` and `db`, are everywhere, and so link nothing.
constexpr std::size_t k_shortest_name = 3;
constexpr std::uint32_t k_highest_count = 127;

std::string bytes_of(const auto& numbers) {
  return {reinterpret_cast<const char*>(numbers.data()), std::span(numbers).size_bytes()};
}

template <typename Number>
std::span<const Number> numbers_in(std::string_view bytes) {
  return {reinterpret_cast<const Number*>(bytes.data()), bytes.size() / sizeof(Number)};
}

std::string as_lines(const std::vector<std::string>& items) {
  std::string text;
  for (const auto& item : items) text.append(item).append("\n");
  return text;
}

std::vector<std::string_view> items_in(std::string_view lines) {
  return lines.empty() ? std::vector<std::string_view>() : lines_of(lines);
}

std::string joined(const Sections& sections) {
  SectionEnds ends{};
  std::size_t size = sizeof ends;
  for (std::size_t n = 0; n < sections.size(); ++n)
    ends.at(n) = static_cast<std::uint32_t>(size += sections.at(n).size());
  std::string bytes;
  bytes.reserve(size);
  bytes += bytes_of(ends);
  for (const auto& section : sections) bytes += section;
  return bytes;
}

// A template may write the component `PriceTag` as `<price-tag>`, which is not one identifier.
std::string_view hyphenated_tag_in(std::string_view line) {
  const auto bracket = line.find('<');
  if (bracket == std::string_view::npos) return "";
  const auto tag = before_first(before_first(line.substr(bracket + 1), " "), "/");
  return tag.contains('-') ? tag : "";
}

// Counts the terms of a file. Most terms recur, so a small table of the latest ones merges nearly all repeats at once,
// and leaves little to sort.
class TermCounter {
 public:
  struct Count {
    Term term = 0;
    std::uint32_t times = 0;
  };

  void add(Term term) {
    std::uint32_t& at = latest_.at((term >> 1) % latest_.size());
    if (at >= counts_.size() || counts_[at].term != term) {
      at = static_cast<std::uint32_t>(counts_.size());
      counts_.push_back({.term = term});
    }
    ++counts_[at].times;
  }

  // One for each term, sorted.
  std::vector<Count> totals() && {
    std::ranges::sort(counts_, {}, &Count::term);
    std::size_t kept = 0;
    for (const Count each : counts_) {
      if (kept > 0 && counts_[kept - 1].term == each.term) {
        counts_[kept - 1].times += each.times;
      } else {
        counts_[kept++] = each;
      }
    }
    counts_.resize(kept);
    return std::move(counts_);
  }

 private:
  std::array<std::uint32_t, 1024> latest_{};
  std::vector<Count> counts_;
};

std::vector<TermCounter::Count> terms_in(std::span<const std::string_view> lines, bool is_test) {
  TermCounter counter;
  std::vector<Term> of_identifier;
  for (const auto line : lines) {
    if (const auto tag = hyphenated_tag_in(line); !tag.empty()) counter.add(name_term(before_first(tag, ">")));
    for_each_identifier(line, [&](std::string_view identifier) {
      if (is_test) {
        of_identifier.clear();
        append_terms(identifier, of_identifier);
        for (const Term term : of_identifier) counter.add(term);
      } else if (identifier.size() >= k_shortest_name) {
        counter.add(name_term(identifier));
      }
    });
  }
  return std::move(counter).totals();
}

std::vector<Term> definitions_in(std::span<const std::string_view> lines) {
  std::vector<Term> names;
  for (const auto line : lines) {
    if (const auto name = defined_name(line); name.size() >= k_shortest_name) names.push_back(name_term(name));
  }
  sort_unique(names);
  return names;
}

void prefetch(std::string_view bytes) {
  constexpr std::size_t k_cache_line = 64;
  // The processor reads further ahead by itself once it sees a long scan.
  constexpr std::size_t k_most = 16 * k_cache_line;
  for (std::size_t at = 0; at < std::min(bytes.size(), k_most); at += k_cache_line) prefetch_memory(&bytes[at]);
  if (!bytes.empty()) prefetch_memory(&bytes.back());
}

}  // namespace

std::string summarise_file(std::string_view text, bool is_test) {
  if (text.empty() || text.size() > k_largest_source || text.contains('\0')) return "";
  constexpr std::string_view k_byte_order_mark = "\xef\xbb\xbf";
  if (text.starts_with(k_byte_order_mark)) text.remove_prefix(k_byte_order_mark.size());
  const auto lines = code_lines(text);
  Sections sections;
  sections[k_imports] = as_lines(imports_of(lines));
  if (is_machine_written(text)) return joined(sections);

  const auto counts = terms_in(lines, is_test);
  std::vector<Term> terms;
  terms.reserve(counts.size());
  for (const auto& [term, count] : counts) {
    terms.push_back(term);
    if (is_test) sections[k_counts] += static_cast<char>(std::min(count, k_highest_count));
  }
  sections[k_terms] = bytes_of(terms);
  sections[k_definitions] = bytes_of(definitions_in(lines));
  sections[k_urls] = as_lines(visited_urls_of(lines));
  if (is_test) sections[k_tags] = as_lines(declared_tags_of(lines));
  return joined(sections);
}

std::string summarise_manifest(std::string_view text) {
  const Manifest manifest = read_manifest(text);
  Sections sections;
  sections[k_imports] = as_lines(manifest.set_up_files);
  sections[k_aliases] = as_lines(manifest.aliases);
  return joined(sections);
}

FileSummary::FileSummary(std::string_view bytes) : bytes_(bytes) {
  static_assert(std::is_same_v<decltype(section_ends_), SectionEnds>);
  std::ranges::copy(numbers_in<std::uint32_t>(bytes.substr(0, sizeof(SectionEnds))), section_ends_.begin());
}

std::string_view FileSummary::section(std::size_t number) const {
  if (bytes_.empty()) return {};
  const std::size_t start = number == 0 ? sizeof(SectionEnds) : section_ends_.at(number - 1);
  return bytes_.substr(start, section_ends_.at(number) - start);
}

std::span<const Term> FileSummary::terms() const {
  return numbers_in<Term>(section(k_terms));
}

std::span<const std::uint8_t> FileSummary::counts() const {
  return numbers_in<std::uint8_t>(section(k_counts));
}

std::span<const Term> FileSummary::definitions() const {
  return numbers_in<Term>(section(k_definitions));
}

std::vector<std::string_view> FileSummary::imports() const {
  return items_in(section(k_imports));
}

std::vector<std::string_view> FileSummary::visited_urls() const {
  return items_in(section(k_urls));
}

std::vector<std::string_view> FileSummary::tags() const {
  return items_in(section(k_tags));
}

std::vector<std::string_view> FileSummary::aliases() const {
  return items_in(section(k_aliases));
}

void FileSummary::prefetch_terms() const {
  prefetch(section(k_terms));
  prefetch(section(k_counts));
}

void FileSummary::prefetch_definitions() const {
  prefetch(section(k_definitions));
}

void FileSummary::prefetch_imports() const {
  prefetch(section(k_imports));
}

}  // namespace smart_tests
