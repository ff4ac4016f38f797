#include "evidence/browser_tests.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <map>

#include "base/sorted.h"
#include "base/text.h"
#include "domain/file_names.h"
#include "evidence/source_lines.h"

namespace smart_tests {
namespace {

constexpr std::size_t k_longest_line = 1000;

// The URL without its host, query and closing slash. A hash route, as in `/#/cart`, counts as the path.
std::string path_of_url(std::string url) {
  static const RE2 k_value(R"(\$\{[^}]*\}|\{\w*\})");
  static const RE2 k_host(R"(^((https?:)?//[^/]*|\*+))");
  static const RE2 k_part_known(R"([^/]*\*[^/]*)");
  RE2::GlobalReplace(&url, k_value, "*");
  url = replace_all(url, "/#/", "/");
  url.resize(std::min(url.size(), url.find_first_of("?#")));
  if (url.starts_with('*') && !url.contains('/')) return std::string(k_any_url);
  RE2::Replace(&url, k_host, "");
  RE2::GlobalReplace(&url, k_part_known, "*");
  return normal_path("/" + url);
}

// The URL that an expression such as `base + '/cart/' + id` gives. Each part whose value is unknown is left in braces.
std::string url_of(std::string_view arguments, const std::map<std::string, std::string>& constants) {
  static const RE2 k_part(R"re(\s*\+?\s*(?:f?"([^"]*)"|f?'([^']*)'|`([^`]*)`|([\w$.]+(?:\([^()]*\)|\[[^\]]*\])?)))re");
  re2::StringPiece rest(std::to_address(arguments.begin()), arguments.size());
  std::string url;
  for (std::array<std::string, 4> part; RE2::Consume(&rest, k_part, part.data(), &part[1], &part[2], &part[3]);)
    url += part[3].empty() ? part[0] + part[1] + part[2] : "${" + replace_all(part[3], "this.", "") + "}";
  for (const auto& [name, value] : constants) url = replace_all(url, fmt::format("${{{}}}", name), value);
  return url.empty() ? "{}" : url;
}

// The constants whose value is a URL. One that the file defines twice counts as unknown.
std::map<std::string, std::string> constants_of(std::span<const std::string_view> lines) {
  static const RE2 k_constant(R"(\b(?:const|readonly) (\w+)(?:: string)? = ['"`](/[^'"`]*)['"`];?\s*$)");
  std::map<std::string, std::string> constants;
  std::string name;
  std::string value;
  for (const auto line : lines) {
    if (line.contains(" = ") && line.contains('/') && constants.size() < 100 &&
        RE2::PartialMatch(std::string(line), k_constant, &name, &value) && !constants.emplace(name, value).second)
      constants[name] = "{}";
  }
  return constants;
}

// The line, joined with the next one if it ends in an opening bracket.
std::string continued(std::span<const std::string_view> lines, std::size_t n) {
  std::string text(trim(lines[n].substr(0, k_longest_line)));
  const bool open = (text.ends_with('(') || text.ends_with('[')) && n + 1 < lines.size();
  return open ? text.append(trim(lines[n + 1].substr(0, k_longest_line))) : text;
}

// A cheap test that rules out nearly every line before the regular expression sees it.
bool may_visit(std::string_view line) {
  using namespace std::string_view_literals;
  static constexpr std::array k_calls{"goto"sv, "visit"sv, "Page"sv, "url"sv, "URL"sv, "fetch"sv};
  const auto first = line.find('(');
  if (first == std::string_view::npos) return false;
  for (auto at = first; at != std::string_view::npos; at = line.find('(', at + 1)) {
    if (ends_with_any(line.substr(0, at), k_calls)) return true;
  }
  return line.contains("/api/") || (line.contains('q') && line.contains("request"));
}

}  // namespace

std::vector<std::string> visited_urls_of(std::span<const std::string_view> lines) {
  static const RE2 k_call(
      R"((\.goto|cy\.visit|amOnPage|browser\.url)\(|(?:waitForURL|toHaveURL|fetch|request\.\w+|cy\.request)\(|['"`]/api/)");
  std::vector<std::string> visits;
  std::optional<std::map<std::string, std::string>> constants;
  for (std::size_t n = 0; n < lines.size(); ++n) {
    if (!may_visit(lines[n])) continue;
    if (!constants) constants = constants_of(lines);
    const std::string text = continued(lines, n);
    re2::StringPiece rest(text);
    for (std::string navigates; RE2::FindAndConsume(&rest, k_call, &navigates);) {
      const std::size_t at = text.size() - rest.size();
      const auto arguments = std::string_view(text).substr(text[at - 1] == '/' ? at - 6 : at);
      const std::string path = path_of_url(url_of(arguments, *constants));
      // An unknown URL counts as every page only for a call that navigates. `cartPage.goto()` does not: it is a page
      // object's own method.
      if (path != k_any_url || (!navigates.empty() && !arguments.starts_with(')'))) visits.push_back(path);
    }
  }
  sort_unique(visits);
  return visits;
}

std::vector<std::string> declared_tags_of(std::span<const std::string_view> lines) {
  static const RE2 k_declaring(
      R"(^(@[\w-]+(\s+@[\w-]+)*$|(test|it|describe|Scenario)\b[\w.]*\(\s*['"`]|['"]@[\w-]+['"],?$)|\btags?:\s*[\['"`])");
  static const RE2 k_tag(R"((?:^|[\s'"`])@([\w-]+))");
  std::vector<std::string> tags;
  const bool gherkin =
      std::ranges::any_of(lines, [](std::string_view line) { return trim(line).starts_with("Feature:"); });
  for (std::size_t n = 0; n < lines.size(); ++n) {
    if (!lines[n].contains('@') && (n + 1 == lines.size() || !lines[n + 1].contains('@'))) continue;
    const std::string text = continued(lines, n);
    // Outside Gherkin, a line such as `@Test` is an annotation.
    if (!text.contains('@') || (!gherkin && text.starts_with('@')) || !RE2::PartialMatch(text, k_declaring)) continue;
    re2::StringPiece rest(text);
    for (std::string tag; RE2::FindAndConsume(&rest, k_tag, &tag);) tags.push_back(lower(tag));
  }
  sort_unique(tags);
  return tags;
}

}  // namespace smart_tests
