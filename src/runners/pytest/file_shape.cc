#include "runners/pytest/file_shape.h"

#include <re2/re2.h>

#include <algorithm>
#include <optional>
#include <set>

#include "base/text.h"

namespace smart_tests {
namespace {

bool starts_function(std::string_view code) {
  return code.starts_with("def ") || code.starts_with("async def ");
}

std::set<std::string, std::less<>> functions_in(std::string_view shape) {
  std::set<std::string, std::less<>> names;
  for (const auto line : lines_of(shape)) {
    if (const auto code = trim(line); starts_function(code))
      names.emplace(trim(before_first(before_first(code.substr(code.find("def ") + 4), "("), "[")));
  }
  return names;
}

bool has_unknown_class_decorator(std::string_view shape) {
  static const RE2 k_harmless(R"(@(pytest\.|unittest\.|mock\.|patch\b|dataclass|skip))");
  bool has_unknown = false;
  for (const auto line : lines_of(shape)) {
    const auto code = trim(line);
    if (code.starts_with("class ") && has_unknown) return true;
    if (starts_function(code)) has_unknown = false;
    has_unknown |= code.starts_with('@') && !RE2::PartialMatch(std::string(code), k_harmless);
  }
  return false;
}

// Whether a class or a test stands under an `if`, a `try` or the like.
bool has_conditional_tests(std::string_view shape) {
  static const RE2 k_condition(R"(^(if|elif|else|try|except|finally|with|for|while|match)\b)", RE2::Latin1);
  constexpr std::size_t k_none = std::string_view::npos;
  std::size_t condition = k_none;  // The indentation of the outermost one that the line is under.
  for (const auto line : lines_of(shape)) {
    const auto code = trim(line);
    const std::size_t indentation = line.find_first_not_of(" \t");
    if (indentation <= condition && !code.starts_with(')'))
      condition = RE2::PartialMatch(code, k_condition) ? indentation : k_none;
    const bool is_test = code.starts_with("class ") || (starts_function(code) && code.contains("def test"));
    if (condition != k_none && is_test) return true;
  }
  return false;
}

// Takes the next argument of a call off `text`, and gives its outermost level. Its strings go to `strings`. Gives
// nothing if the text ends first.
std::optional<std::string> take_argument(std::string_view& text, std::string& strings) {
  static const RE2 k_string(R"re((?s)"""(.*?)"""|'{3}(.*?)'{3}|"((?:\\.|[^"\\\n])*)"|'((?:\\.|[^'\\\n])*)')re",
                            RE2::Latin1);
  std::string code;
  for (int depth = 0; !text.empty();) {
    const char letter = text.front();
    if (depth == 0 && (letter == ',' || letter == ')')) {
      text.remove_prefix(1);
      return std::string(trim(code));
    }
    re2::StringPiece rest(text.data(), text.size());
    if (letter == '#') {
      text.remove_prefix(before_first(text, "\n").size());
    } else if ((letter == '"' || letter == '\'') && RE2::Consume(&rest, k_string)) {
      strings.append(text.substr(0, text.size() - rest.size()));
      text.remove_prefix(text.size() - rest.size());
      if (depth <= 1) code += '"';
    } else {
      const bool is_outermost = depth == 0;
      depth += static_cast<int>(std::string_view("([{").contains(letter)) -
               static_cast<int>(std::string_view(")]}").contains(letter));
      // Only the outermost list decides how many tests there are. Whatever follows it is marked as computed.
      if (depth <= 1) code += is_outermost && !trim(code).empty() && !trim(text.substr(0, 1)).empty() ? '*' : letter;
      text.remove_prefix(1);
    }
  }
  return std::nullopt;
}

// The names of the parameters whose values are written out in lists. Gives nothing if any `parametrize` has others.
std::optional<std::set<std::string>> listed_parameters(std::string_view shape) {
  static const RE2 k_list(R"(\[[^*]*\]|\([^*]*,[^*]*\))");
  static const RE2 k_count(R"(^\s*range\([\d_, ]+\)\s*[,)])", RE2::Latin1);
  static const RE2 k_computed(R"(\bfor\b)");
  static const RE2 k_name(R"((\w+))");
  constexpr std::string_view k_call = "parametrize(";
  std::set<std::string> parameters;
  for (auto at = shape.find(k_call); at != std::string_view::npos; at = shape.find(k_call)) {
    shape.remove_prefix(at + k_call.size());
    std::string names;
    std::string ignored;
    if (!take_argument(shape, names)) return std::nullopt;
    const bool is_a_count = RE2::PartialMatch(shape, k_count);
    const auto values = take_argument(shape, ignored);
    if (!values || (!is_a_count && !RE2::FullMatch(*values, k_list)) || RE2::PartialMatch(*values, k_computed))
      return std::nullopt;
    re2::StringPiece rest(names);
    for (std::string name; RE2::FindAndConsume(&rest, k_name, &name);) parameters.insert(name);
  }
  return parameters;
}

}  // namespace

std::string shape_of(std::string_view source) {
  std::string shape;
  std::optional<std::size_t> function;  // The indentation of the function that the line is in.
  for (const auto line : lines_of(source)) {
    const auto code = trim(line);
    if (code.empty() || code.starts_with('#')) continue;
    const std::size_t indentation = line.find_first_not_of(" \t");
    // A doctest is a test too. A signature of several lines ends at the indentation of its `def`.
    if (function && (indentation > *function || code.starts_with(')')) && !code.starts_with(">>>")) continue;
    if (!code.starts_with(">>>")) function = starts_function(code) ? std::optional(indentation) : std::nullopt;
    shape.append(line).append("\n");
  }
  return shape;
}

bool spells_out_its_tests(std::string_view shape, std::string_view shapes_of_bases, const TestOrigins& origins) {
  // These can make tests that there are none of at the moment, as from an empty folder. So can any call that stands by
  // itself at the top of the file, and a decorator of a class.
  static const RE2 k_makes_tests(
      R"((?m)import \*|\b(globals|locals|vars|setattr|exec)\(|metaclass|__init_subclass__|pytest_generate_tests|)"
      R"(^(for|while) |^[\w.]+\()",
      RE2::Latin1);
  const std::string all = std::string(shape).append(shapes_of_bases);
  if (RE2::PartialMatch(all, k_makes_tests) || has_unknown_class_decorator(all) || has_conditional_tests(all))
    return false;
  const auto defined = functions_in(all);
  const std::set<std::string_view> collected(origins.functions.begin(), origins.functions.end());
  const auto is_collected = [&](const std::string& name) {
    return !name.starts_with("test") || collected.contains(name);
  };
  if (!std::ranges::all_of(origins.functions, [&](const std::string& name) { return defined.contains(name); }) ||
      !std::ranges::all_of(functions_in(shape), is_collected))
    return false;
  const auto listed = listed_parameters(all);
  return listed &&
         std::ranges::all_of(origins.parameters, [&](const std::string& name) { return listed->contains(name); });
}

}  // namespace smart_tests
