#include "relevance/web_routes.h"

#include <re2/re2.h>

#include <algorithm>
#include <map>

#include "base/glob.h"
#include "base/sorted.h"
#include "base/text.h"
#include "domain/file_names.h"
#include "relevance/web_lines.h"

namespace smart_tests {
namespace {

// From the most exact match to the least.
enum class Fit : std::uint8_t { literal, dynamic, rest, guessed };
using Fits = std::vector<Fit>;

bool takes_the_rest(std::string_view part) {
  return part.contains("[...") || part == "**";
}

bool is_dynamic(std::string_view part) {
  return part.contains('[') || part.contains('*') || part.starts_with(':');
}

// Of each segment of the URL; nothing if the route is another's.
std::optional<Fits> fits_of(std::span<const std::string> route, std::span<const std::string_view> url) {
  if (route.empty()) return url.empty() ? std::optional(Fits()) : std::nullopt;
  const std::string& part = route.front();
  const std::size_t least = takes_the_rest(part) || part.starts_with("[[") ? 0 : 1;
  const std::size_t most = takes_the_rest(part) ? url.size() : std::min<std::size_t>(1, url.size());
  for (std::size_t taken = most + 1; taken-- > least;) {
    if (!is_dynamic(part) && url.front() != part && url.front() != k_any_segment) continue;
    auto fits = fits_of(route.subspan(1), url.subspan(taken));
    if (!fits) continue;
    Fit fit = least == 0 ? Fit::rest : Fit::dynamic;
    if (!is_dynamic(part)) fit = url.front() == part ? Fit::literal : Fit::guessed;
    fits->insert(fits->begin(), taken == 0 && route.size() > 1 ? 0 : std::max<std::size_t>(1, taken), fit);
    return fits;
  }
  return std::nullopt;
}

// `(shop)` and `@modal` only group files, and the default language is usually left out of a URL.
std::vector<std::string> segments_of(std::string_view path) {
  std::vector<std::string> segments;
  for (const auto part : split(path, "/")) {
    if (!part.empty() && !part.starts_with('(') && !part.starts_with('@'))
      segments.emplace_back(part == "[locale]" || part == "[lang]" ? "[[locale]]" : part);
  }
  return segments;
}

struct Page {
  std::string app;   // The folder that holds `app`, `pages` or `routes`, with its slash.
  std::string path;  // Of its URL.
};

std::optional<Page> page_of(const std::string& file) {
  static const RE2 k_next_app(R"((|.*?/)app((?:/.+)?)/(?:page|route)\.(?:[jt]sx?|mdx))");
  static const RE2 k_svelte_kit(R"((|.*?/)routes((?:/.+)?)/\+(?:page|server)[^/]*)");
  static const RE2 k_pages(
      R"((|.*?/)(?:pages|server)((?:/.*?)??)(?:/index)?(?:\.(?:get|post|put|delete))?\.(?:[jt]sx?|mdx?|vue|astro))");
  Page page;
  if (RE2::FullMatch(file, k_next_app, &page.app, &page.path) ||
      RE2::FullMatch(file, k_svelte_kit, &page.app, &page.path))
    return page;
  // Page objects are often in a folder `pages` too.
  static const RE2 k_of_tests(R"((^|/)(e2e|tests?|cypress|playwright|__tests__)/)");
  if (!RE2::FullMatch(file, k_pages, &page.app, &page.path) || RE2::PartialMatch(page.app, k_of_tests))
    return std::nullopt;
  return base_name(file).starts_with('_') || is_named_as_test(file) ? std::nullopt : std::optional(page);
}

// The folder whose pages this file wraps, with its slash.
std::optional<std::string> wrapped_by(const std::string& file) {
  static const RE2 k_wrapper(
      R"((|.*/)(?:(?:layout|template|loading|error|not-found|_app|_document|middleware|hooks(?:\.server|\.client)?|(?:next|nuxt|svelte)\.config)\.(?:m?[jt]s|[jt]sx)|app\.(?:vue|html)|\+(?:layout|error)[^/]*))");
  static const RE2 k_nuxt(R"((|.*/)(?:layouts|plugins|middleware)/[^/]+\.(?:vue|[jt]s))");
  std::string folder;
  static const RE2 k_only_in_app(R"(pages/(.*/)?(layout|template|loading|error|not-found)\.[jt]sx?$)");
  if (RE2::PartialMatch(file, k_only_in_app) && !file.contains("app/")) return std::nullopt;
  if (RE2::FullMatch(file, k_nuxt, &folder) || RE2::FullMatch(file, k_wrapper, &folder)) return folder;
  // In Nuxt, `users.vue` is the parent of the pages in `users/`.
  return file.ends_with(".vue") ? std::optional(file.substr(0, file.size() - 4) + "/") : std::nullopt;
}

}  // namespace

WebRoutes::WebRoutes(std::span<const SourceFile> files, const PatternTable& table) {
  std::map<std::string, std::vector<FileIndex>, std::less<>> wrappers;
  for (FileIndex file = 0; file < files.size(); ++file) {
    if (const auto folder = wrapped_by(files[file].path)) wrappers[*folder].push_back(file);
  }
  for (FileIndex file = 0; file < files.size(); ++file) {
    const std::string_view path = files[file].path;
    const auto page = page_of(files[file].path);
    if (!page) continue;
    Route& route =
        routes_.emplace_back(Route{.app = "/" + page->app, .segments = segments_of(page->path), .files = {file}});
    for (std::size_t end = 0; end < path.size(); ++end) {
      const auto around = end == 0 || path[end - 1] == '/' ? wrappers.find(path.substr(0, end)) : wrappers.end();
      if (around != wrappers.end()) append(route.files, around->second);
    }
  }
  for (const auto& [url, patterns] : table) {
    Route& route = routes_.emplace_back(Route{.segments = segments_of(url)});
    for (FileIndex file = 0; file < files.size(); ++file) {
      const auto names_it = [&](const std::string& pattern) {
        return pattern == files[file].path || path_rule_matches(pattern, files[file].path);
      };
      if (std::ranges::any_of(patterns, names_it)) route.files.push_back(file);
    }
  }
}

std::vector<FileIndex> WebRoutes::files_at(std::string_view url) const {
  auto segments = split(url, "/");
  std::erase(segments, "");
  std::vector<std::pair<const Route*, Fits>> matches;
  std::map<std::string_view, Fits> best;
  for (const auto& route : routes_) {
    const auto fits = url == k_any_url ? Fits() : fits_of(route.segments, segments);
    if (!fits) continue;
    matches.emplace_back(&route, *fits);
    Fits& of_app = best.try_emplace(route.app, *fits).first->second;
    of_app = std::min(of_app, *fits);
  }
  // The app may be served below a base path.
  if (matches.empty() && segments.size() > 1) return files_at(url.substr(1 + segments.front().size()));
  std::vector<FileIndex> files;
  for (const auto& [route, fits] : matches) {
    if (route->app.empty() || fits == best[route->app]) append(files, route->files);
  }
  sort_unique(files);
  return files;
}

}  // namespace smart_tests
