#include "relevance/web_lines.h"

#include <re2/re2.h>

#include <algorithm>
#include <array>

#include "base/sorted.h"
#include "base/text.h"
#include "domain/file_names.h"

namespace smart_tests {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t k_longest_line = 1000;

// Without its host, query and closing slash. A hash route counts as the path.
std::string path_of_url(std::string url) {
  static const RE2 k_value(R"(\$\{[^}]*\}|\{\w*\})");
  static const RE2 k_host(R"(^((https?:)?//[^/]*|\*))");
  static const RE2 k_part_known(R"([^/]*\*[^/]*)");
  RE2::GlobalReplace(&url, k_value, "*");
  if (url == "*") return std::string(k_any_url);
  RE2::Replace(&url, k_host, "");
  url = replace_all(url, "/#/", "/");
  url.resize(std::min(url.size(), url.find_first_of("?#")));
  RE2::GlobalReplace(&url, k_part_known, "*");
  return normal_path("/" + url);
}

// An expression such as `base + '/cart/' + id`, with `{}` for each part that is no literal.
std::string url_of(std::string_view arguments) {
  static const RE2 k_part(R"re(\s*\+?\s*(?:f?"([^"]*)"|f?'([^']*)'|`([^`]*)`|([\w$.]+(?:\([^()]*\)|\[[^\]]*\])?)))re");
  re2::StringPiece rest(arguments.data(), arguments.size());
  std::string url;
  for (std::array<std::string, 4> part; RE2::Consume(&rest, k_part, part.data(), &part[1], &part[2], &part[3]);)
    url += part[3].empty() ? part[0] + part[1] + part[2] : "{}";
  return url.empty() ? "{}" : url;
}

}  // namespace

std::vector<std::string> visits_of(std::span<const std::string_view> lines) {
  std::vector<std::string> visits;
  for (std::size_t n = 0; n < lines.size(); ++n) {
    const auto line = lines[n].substr(0, k_longest_line);
    if (!line.contains('(')) continue;
    for (const auto call : {"page.goto("sv, "Page.goto("sv, "cy.visit("sv, "amOnPage("sv, "browser.url("sv,
                            "waitForURL("sv, "toHaveURL("sv, "fetch("sv, "request.get("sv, "request.post("sv}) {
      for (auto at = line.find(call); at != std::string_view::npos; at = line.find(call, at + 1)) {
        const auto rest = trim(line.substr(at + call.size()));
        const std::string url =
            url_of(rest.empty() && n + 1 < lines.size() ? lines[n + 1].substr(0, k_longest_line) : rest);
        const std::string path = path_of_url(replace_all(url, "**/", "/"));
        // `cartPage.goto()` is a page object's own method, and the other calls are no visits unless they name a URL.
        if (path != k_any_url || call == "page.goto(" || call == "cy.visit(") visits.push_back(path);
      }
    }
  }
  sort_unique(visits);
  return visits;
}

std::vector<std::string> declared_tags_of(std::span<const std::string_view> lines) {
  static const RE2 k_declaring(
      R"(^\s*(@[\w-]+(\s+@[\w-]+)*\s*$|(test|it|describe|Scenario)\b[\w.]*\(\s*['"`])|\btags?:\s*[\['"`])");
  static const RE2 k_tag(R"((?:^|[\s'"`])@([\w-]+))");
  std::vector<std::string> tags;
  const bool gherkin =
      std::ranges::any_of(lines, [](std::string_view line) { return trim(line).starts_with("Feature:"); });
  for (const auto line : lines) {
    // Elsewhere a line such as `@Test` is an annotation.
    if (!line.contains('@') || (!gherkin && trim(line).starts_with('@'))) continue;
    re2::StringPiece rest(line.data(), std::min(line.size(), k_longest_line));
    if (!RE2::PartialMatch(rest, k_declaring)) continue;
    for (std::string tag; RE2::FindAndConsume(&rest, k_tag, &tag);) tags.push_back(lower(tag));
  }
  sort_unique(tags);
  return tags;
}

}  // namespace smart_tests
