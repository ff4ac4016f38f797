#include "relevance/file_summary.h"

#include <algorithm>

#include "base/sorted.h"
#include "base/text.h"
#include "relevance/imports.h"
#include "relevance/source_lines.h"
#include "relevance/web_lines.h"

namespace smart_tests {

FileSummary summarise_file(std::string_view text, bool is_test) {
  FileSummary summary;
  if (text.size() > k_largest_source || text.contains('\0')) return summary;
  if (text.starts_with("\xef\xbb\xbf")) text.remove_prefix(3);
  const auto lines = code_lines(text);
  summary.imports = imports_of(lines);
  if (is_unreadable(text)) return summary;
  std::vector<Term> terms;
  for (const auto line : lines) {
    if (const auto name = defined_name(line); name.size() > 2) summary.defined.push_back(name_term(name));
    // A component may be written <price-tag>.
    if (const auto tag =
            line.contains('<') ? before_first(before_first(line.substr(line.find('<') + 1), " "), "/") : "";
        tag.contains('-'))
      terms.push_back(name_term(before_first(tag, ">")));
    for (const auto identifier : identifiers_of(line)) {
      if (is_test) append_terms(identifier, terms);
      if (!is_test && identifier.size() > 2) terms.push_back(name_term(identifier));
    }
  }
  sort_unique(summary.defined);
  std::ranges::sort(terms);
  for (auto first = terms.begin(); first != terms.end();) {
    const auto last = std::upper_bound(first, terms.end(), *first);
    summary.terms.push_back(*first);
    if (is_test) summary.counts.push_back(static_cast<std::uint8_t>(std::min<std::ptrdiff_t>(last - first, 127)));
    first = last;
  }
  summary.visits = visits_of(lines);
  if (is_test) summary.tags = declared_tags_of(lines);
  return summary;
}

}  // namespace smart_tests
