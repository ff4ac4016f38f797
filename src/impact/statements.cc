#include "impact/statements.h"

#include <algorithm>
#include <optional>

#include "base/sorted.h"
#include "base/text.h"
#include "evidence/source_lines.h"

namespace smart_tests {
namespace {

using enum StatementKind;
using namespace std::string_view_literals;

constexpr auto k_nowhere = std::string_view::npos;

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return contains(words, word);
}

std::string_view first_word(std::string_view text) {
  return text.substr(0, std::ranges::find_if_not(text, is_identifier_character) - text.begin());
}

std::string_view last_word(std::string_view text) {
  std::string_view last;
  for_each_identifier(text, [&](std::string_view word) { last = word; });
  return last;
}

// The position of the first of the `signs` that is outside brackets and strings.
std::size_t find_outside(std::string_view text, std::string_view signs, std::size_t from = 0) {
  int depth = 0;
  for (std::size_t n = from; n < text.size(); ++n) {
    const char letter = text[n];
    if (depth == 0 && signs.contains(letter)) return n;
    if (letter == '(' || letter == '[' || letter == '{') ++depth;
    if (letter == ')' || letter == ']' || letter == '}') --depth;
    if (letter != '"' && letter != '\'' && letter != '`') continue;
    for (++n; n < text.size() && text[n] != letter;) n += text[n] == '\\' ? 2 : 1;
  }
  return k_nowhere;
}

// What follows the parentheses with which the text starts.
std::string_view after_parentheses(std::string_view text) {
  const auto end = find_outside(text, ")", 1);
  return end == k_nowhere ? "" : trim(text.substr(end + 1));
}

// Whether the text is a lambda, an arrow function or a function expression, and nothing else.
bool is_function_literal(std::string_view text) {
  text = trim(text);
  if (first_word(text) == "async") text = trim(text.substr(5));
  const auto word = first_word(text);
  if (word == "function") return text.ends_with('}') && find_outside(text, ",.") == k_nowhere;
  if (word == "lambda") return find_outside(text, ",", find_outside(text, ":")) == k_nowhere;
  if (text.starts_with('<')) text.remove_prefix(std::min(text.size() - 1, text.find(">(")) + 1);
  const auto rest = text.starts_with('(') ? after_parentheses(text) : trim(text.substr(word.size()));
  if (!rest.starts_with("=>") && !rest.starts_with(':')) return false;
  auto arrow = find_outside(rest, "=");
  while (arrow != k_nowhere && !rest.substr(arrow).starts_with("=>")) arrow = find_outside(rest, "=", arrow + 1);
  return arrow != k_nowhere && find_outside(rest, ",", arrow) == k_nowhere;
}

bool is_import(std::string_view text, Language language) {
  const auto word = first_word(text);
  const auto rest = trim(text.substr(word.size()));
  if (language == Language::python) return word == "import" || word == "from";
  if (word == "export") return rest.starts_with('{') || rest.starts_with('*');
  return word == "import" && (language == Language::go || (!rest.starts_with('(') && !rest.starts_with('.')));
}

std::optional<StatementKind> kind_defined_by(std::string_view keyword, Language language) {
  const bool is_script = language == Language::javascript || language == Language::jsx;
  if (is_script && is_one_of(keyword, {"interface", "type", "declare"})) return declaration;
  if (is_one_of(keyword, {"def", "fn", "fun", "func", "function"})) return function;
  if (keyword == "namespace" || (keyword == "module" && language != Language::ruby)) return control;
  if (is_one_of(keyword,
                {"class", "enum", "impl", "interface", "module", "object", "record", "struct", "trait", "type"}))
    return type;
  return std::nullopt;
}

// A definition such as `export async function total(`, which has only other words before its keyword.
std::optional<Statement> keyword_definition(std::string_view text, Language language) {
  for (auto rest = text; !first_word(rest).empty();) {
    const auto word = first_word(rest);
    rest.remove_prefix(word.size());
    const auto kind = kind_defined_by(word, language);
    const bool has_receiver = language == Language::go && word == "func" && rest.starts_with('(');
    if (kind == declaration && word == "type" && trim(rest).starts_with('{') && word.data() != text.data())
      return Statement{.kind = declaration};
    if (!rest.starts_with(' ') && !has_receiver && !(word == "function" && rest.starts_with('*'))) break;
    rest = has_receiver ? after_parentheses(rest) : trim(rest.substr(1));
    if (rest.starts_with("self.")) rest.remove_prefix(5);
    const auto name = first_word(rest);
    if (kind && !name.empty()) return Statement{.kind = *kind, .name = name, .label = {text.begin(), name.end()}};
  }
  return std::nullopt;
}

// Whether the text has only words and the signs that may stand between a definition's modifiers, type and name.
bool has_only_words(std::string_view text, std::string_view signs) {
  return std::ranges::all_of(text,
                             [&](char letter) { return is_identifier_character(letter) || signs.contains(letter); });
}

// A method without a keyword, such as `int total(items) { ... }`.
std::optional<Statement> method_definition(std::string_view text, Language language) {
  const auto open = text.find('(');
  if (language == Language::python || language == Language::ruby || open == k_nowhere || !text.ends_with('}'))
    return std::nullopt;
  auto head = trim(text.substr(0, open));
  if (head.ends_with('>')) head = before_first(head, "<");
  const bool is_c = language == Language::like_c;
  if (head.empty() || !has_only_words(head, is_c ? " *&<>[],:~?" : " *#")) return std::nullopt;
  const auto rest = after_parentheses(text.substr(open));
  const bool has_body =
      rest.starts_with('{') || rest.starts_with(':') || (is_c && !rest.empty() && !rest.starts_with('.'));
  if (!has_body) return std::nullopt;
  if (is_c && head == "pub") return keyword_definition(rest, language);
  // A macro may wrap the return type, as in `PUBLIC(int) total(items) { ... }`.
  if (is_c && !first_word(rest).empty() &&
      std::ranges::none_of(head, [](char letter) { return std::islower(letter); })) {
    if (const auto named = method_definition(rest, language)) return named;
  }
  // The macros that define tests have one name, and tell the tests apart by their arguments.
  const bool is_macro = is_c && head == first_word(head) && lower(head) != head;
  const auto label = is_macro ? std::string_view(text.begin(), rest.begin()) : head;
  return Statement{.kind = function, .name = last_word(head.starts_with("TEST") ? label : head), .label = label};
}

// An assignment, a field or an entry of a table.
std::optional<Statement> labelled_value(std::string_view text) {
  const auto end = find_outside(text, "=:");
  if (end == k_nowhere || end == 0) return std::nullopt;
  const auto label = trim(text.substr(0, end));
  const bool is_plain = has_only_words(label, " ,#?!{}<>*&") || is_one_of(first_word(label), {"const", "let", "var"});
  auto equals = find_outside(text, "=", end);
  while (equals != k_nowhere && text.substr(equals).starts_with("=>")) equals = find_outside(text, "=", equals + 2);
  const auto is_function_after = [&](std::size_t sign) {
    return sign != k_nowhere && !label.contains(',') && is_function_literal(text.substr(sign + 1));
  };
  auto kind = is_plain ? variable : other;
  if (is_function_after(end) || is_function_after(equals)) kind = function;
  return Statement{.kind = kind, .name = last_word(label), .label = label};
}

}  // namespace

Statement statement_of(std::string_view text, Language language) {
  while (text.ends_with(',') || text.ends_with(';')) text.remove_suffix(1);
  const auto word = first_word(text);
  const auto rest = trim(text.substr(word.size()));
  if (language == Language::python && word.size() <= 1 && word != "f" && rest.starts_with('"') && rest.ends_with('"') &&
      find_outside(rest, "%.+(,:[") == k_nowhere)
    return {.kind = documentation};
  if (is_import(text, language)) return {.kind = text.starts_with("import type") ? declaration : import};
  if (is_one_of(word, {"begin", "case", "catch", "do", "elif", "else", "elsif", "except", "finally", "for", "if",
                       "rescue", "switch", "try", "unless", "while", "with"}) &&
      (!rest.starts_with(':') || language == Language::python))
    return {.kind = control};
  if (language == Language::go && is_one_of(word, {"const", "type", "var"}) && rest.starts_with('('))
    return {.kind = control};
  if (is_one_of(word, {"assert", "await", "new", "raise", "return", "throw", "yield"})) return {};
  if (const auto found = keyword_definition(text, language)) return *found;
  if (const auto found = method_definition(text, language)) return *found;
  if (const auto found = labelled_value(text)) return *found;
  // A field with no value, or a member of an enumeration.
  if (!text.empty() && language != Language::ruby && has_only_words(text, " #"))
    return {.kind = variable, .name = last_word(text), .label = text};
  return {};
}

}  // namespace smart_tests
