#include "relevance/source_lines.h"

#include <algorithm>
#include <array>

#include "base/sorted.h"
#include "base/text.h"

namespace smart_tests {
namespace {

using namespace std::string_view_literals;

constexpr std::array k_definers{"class"sv,  "def"sv,      "defmodule"sv, "defn"sv,   "enum"sv,      "fn"sv,
                                "fun"sv,    "func"sv,     "function"sv,  "module"sv, "interface"sv, "object"sv,
                                "record"sv, "protocol"sv, "struct"sv,    "sub"sv,    "trait"sv,     "type"sv};
constexpr std::array k_statements{"assert"sv, "await"sv, "case"sv,   "catch"sv, "elif"sv,  "else"sv,   "for"sv,
                                  "from"sv,   "if"sv,    "import"sv, "new"sv,   "raise"sv, "return"sv, "switch"sv,
                                  "throw"sv,  "while"sv, "with"sv,   "yield"sv, "not"sv,   "and"sv,    "or"sv};

bool in_identifier(char letter) {
  return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') || (letter >= '0' && letter <= '9') ||
         letter == '_' || (letter & 0x80) != 0;
}

bool is_comment(std::string_view text) {
  return text.starts_with("//") || text.starts_with("/*") || text.starts_with("* ") || text.starts_with("*/") ||
         (text.starts_with("# ") && !trim(text.substr(1)).starts_with("include")) || text.starts_with("-- ");
}

std::size_t offset_in(std::string_view line, std::string_view part) {
  return static_cast<std::size_t>(part.begin() - line.begin());
}

// `def self.name`, and `func (c *Cart) Name`.
std::string_view name_after(std::string_view rest) {
  if (rest.starts_with('(') && rest.contains(") ")) rest.remove_prefix(rest.find(") ") + 2);
  if (rest.starts_with("self.")) rest.remove_prefix(5);
  return rest.substr(0, std::ranges::find_if_not(rest, in_identifier) - rest.begin());
}

}  // namespace

bool is_unreadable(std::string_view text) {
  const std::string head = lower(text.substr(0, 1000));
  const bool minified = text.size() > 5000 && text.size() / (1 + std::ranges::count(text, '\n')) > 500;
  return text.contains('\0') || minified || head.contains("@generated") ||
         (head.contains("generated") && head.contains("do not edit"));
}

std::vector<std::string_view> code_lines(std::string_view text) {
  constexpr std::string_view k_quotes = R"(""")";
  auto lines = lines_of(text);
  bool quoted = false;
  bool documentation = false;
  for (auto& line : lines) {
    const auto content = trim(line);
    if (!quoted) documentation = content.substr(0, 4).contains(k_quotes);
    if (const auto first = content.find(k_quotes); first != std::string_view::npos)
      quoted = quoted == content.substr(first + 3).contains(k_quotes);
    if (documentation || is_comment(content)) line = line.substr(0, 0);
  }
  return lines;
}

std::vector<std::string_view> identifiers_of(std::string_view line) {
  std::vector<std::string_view> identifiers;
  for (std::size_t start = 0, end = 0; start < line.size(); start = end + 1) {
    for (end = start; end < line.size() && in_identifier(line[end]);) ++end;
    if (end > start && (line[start] < '0' || line[start] > '9')) identifiers.push_back(line.substr(start, end - start));
  }
  return identifiers;
}

std::string_view defined_name(std::string_view line) {
  const auto stop = line.find_first_of("(={;\"'");
  const auto head = line.substr(0, stop);
  const auto words = identifiers_of(head);
  if (words.empty() || contains(k_statements, words.front())) return "";
  for (const auto word : words) {
    const auto rest = line.substr(offset_in(line, word) + word.size());
    if (rest.starts_with(' ') && contains(k_definers, word)) return name_after(trim(rest));
  }
  if (stop == std::string_view::npos || head.contains('.') || contains(k_statements, words.back())) return "";
  if (line[stop] == '=') return offset_in(line, words.front()) == 0 ? words.back() : "";
  // `int total(` or `total(items) {`, but neither a call nor a declaration.
  const auto content = trim(line);
  const bool has_body = words.size() > 1 ? !content.ends_with(';') : content.ends_with(") {") && !line.contains("=>");
  return line[stop] == '(' && has_body && !trim(head).contains(": ") ? words.back() : "";
}

Term name_term(std::string_view identifier) {
  Term term = term_of("");
  for (const char& letter : identifier) {
    if (letter != '_' && letter != '-') term = term_of({&letter, 1}, term);
  }
  return term | 1;
}

void append_terms(std::string_view identifier, std::vector<Term>& terms) {
  terms.push_back(name_term(identifier));
  const std::size_t first = terms.size();
  append_words(identifier, terms);
  for (std::size_t n = first; n < terms.size(); ++n) terms[n] <<= 1;
}

}  // namespace smart_tests
