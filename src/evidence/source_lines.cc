#include "evidence/source_lines.h"

#include <algorithm>
#include <array>
#include <optional>
#include <span>

#include "base/text.h"

namespace smart_tests {
namespace {

using namespace std::string_view_literals;

constexpr std::array k_defining_keywords{"class"sv,  "def"sv,      "defmodule"sv, "defn"sv,   "enum"sv,      "fn"sv,
                                         "fun"sv,    "func"sv,     "function"sv,  "module"sv, "interface"sv, "object"sv,
                                         "record"sv, "protocol"sv, "struct"sv,    "sub"sv,    "trait"sv,     "type"sv};
constexpr std::array k_statement_keywords{"assert"sv, "await"sv,  "case"sv,  "catch"sv,  "elif"sv, "else"sv,
                                          "for"sv,    "from"sv,   "if"sv,    "import"sv, "new"sv,  "raise"sv,
                                          "return"sv, "switch"sv, "throw"sv, "while"sv,  "with"sv, "yield"sv,
                                          "not"sv,    "and"sv,    "or"sv};

// The first letters are compared first, which saves most calls of memcmp.
bool is_among(std::span<const std::string_view> keywords, std::string_view word) {
  return std::ranges::any_of(keywords,
                             [&](std::string_view each) { return each.front() == word.front() && each == word; });
}

bool is_comment(std::string_view text) {
  return text.starts_with("//") || text.starts_with("/*") || text.starts_with("* ") || text.starts_with("*/") ||
         (text.starts_with("# ") && !trim(text.substr(1)).starts_with("include")) || text.starts_with("-- ");
}

std::size_t offset_in(std::string_view line, std::string_view part) {
  return static_cast<std::size_t>(part.begin() - line.begin());
}

// A definition's name stands before the first of these characters.
bool ends_the_head(char letter) {
  return letter == '(' || letter == '=' || letter == '{' || letter == ';' || letter == '"' || letter == '\'';
}

// The name that follows a defining keyword, past Ruby's `self.` or a Go receiver such as `(c *Cart)`.
std::string_view name_after(std::string_view rest) {
  if (rest.starts_with('(') && rest.contains(") ")) rest.remove_prefix(rest.find(") ") + 2);
  if (rest.starts_with("self.")) rest.remove_prefix(5);
  return rest.substr(0, std::ranges::find_if_not(rest, is_identifier_character) - rest.begin());
}

}  // namespace

bool is_machine_written(std::string_view text) {
  const std::string head = lower(text.substr(0, 1000));
  const bool minified = text.size() > 5000 && text.size() / (1 + std::ranges::count(text, '\n')) > 500;
  return text.contains('\0') || minified || head.contains("@generated") ||
         (head.contains("generated") && head.contains("do not edit"));
}

std::vector<std::string_view> code_lines(std::string_view text) {
  constexpr std::string_view k_quotes = R"(""")";
  auto lines = lines_of(text);
  bool in_string = false;
  bool documentation = false;
  for (auto& line : lines) {
    const auto content = trim(line);
    // A triple-quoted string that opens its line is a docstring. One that follows other code is data.
    if (!in_string) documentation = content.substr(0, 4).contains(k_quotes);
    if (const auto first = content.find(k_quotes); first != std::string_view::npos)
      in_string = in_string == content.substr(first + 3).contains(k_quotes);
    if (documentation || is_comment(content)) line = line.substr(0, 0);
  }
  return lines;
}

std::string_view defined_name(std::string_view line) {
  const auto head =
      line.substr(0, std::ranges::find_if(line, [](char each) { return ends_the_head(each); }) - line.begin());
  std::string_view first;
  std::string_view last;
  std::optional<std::string_view> after_keyword;
  for_each_identifier(head, [&](std::string_view word) {
    if (first.empty()) first = word;
    last = word;
    const auto rest = line.substr(offset_in(line, word) + word.size());
    if (!after_keyword && rest.starts_with(' ') && is_among(k_defining_keywords, word)) after_keyword = rest;
  });
  if (first.empty() || is_among(k_statement_keywords, first)) return "";
  if (after_keyword) return name_after(trim(*after_keyword));
  if (head.size() == line.size() || head.contains('.') || is_among(k_statement_keywords, last)) return "";
  // An assignment defines a name only at the top level of the file.
  if (line[head.size()] == '=') return offset_in(line, first) == 0 ? last : "";
  // What is left is a function such as `int total(` or `total(items) {`, unless it is a call or a declaration.
  const auto content = trim(line);
  const bool has_type = offset_in(line, last) > offset_in(line, first);
  const bool has_body = has_type ? !content.ends_with(';') : content.ends_with(") {") && !line.contains("=>");
  return line[head.size()] == '(' && has_body && !trim(head).contains(": ") ? last : "";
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
