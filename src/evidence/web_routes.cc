#include "evidence/web_routes.h"

#include <re2/re2.h>

#include <algorithm>
#include <map>

#include "base/glob.h"
#include "base/sorted.h"
#include "base/text.h"
#include "domain/file_names.h"
#include "evidence/browser_tests.h"
#include "evidence/file_kinds.h"

namespace smart_tests {
namespace {

// How a route matches one segment of a URL, from the most exact to the least. A match is guessed if the URL's segment
// is not known.
enum class Fit : std::uint8_t { literal, dynamic, rest, guessed };
using Fits = std::vector<Fit>;

bool takes_the_rest(std::string_view part) {
  return part.contains("[...") || part == "**";
}

bool is_dynamic(std::string_view part) {
  return part.contains('[') || part.contains('*') || part.starts_with(':');
}

// How the route matches each segment of the URL, or nothing if it does not match.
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

// RE2 is many times faster when it captures nothing, and nearly every path fails that first match.
bool matches(const std::string& path, const RE2& pattern, auto*... captures) {
  return RE2::FullMatch(path, pattern) && RE2::FullMatch(path, pattern, captures...);
}

struct Page {
  std::string app;   // The folder that holds `app`, `pages` or `routes`, with its slash.
  std::string path;  // The path of its URL.
};

std::optional<Page> page_of(const std::string& file) {
  static const RE2 k_next_app(R"((|.*?/)app((?:/.+)?)/(?:page|route)\.(?:[jt]sx?|mdx))");
  static const RE2 k_svelte_kit(R"((|.*?/)routes((?:/.+)?)/\+(?:page|server)[^/]*)");
  static const RE2 k_pages(
      R"((|.*?/)(?:pages|server)((?:/.*?)??)(?:/index)?(?:\.(?:get|post|put|delete))?\.(?:[jt]sx?|mdx?|vue|astro))");
  if (!file.contains("app/") && !file.contains("routes/") && !file.contains("pages") && !file.contains("server"))
    return std::nullopt;
  Page page;
  if (matches(file, k_next_app, &page.app, &page.path) || matches(file, k_svelte_kit, &page.app, &page.path))
    return page;
  // Page objects are often in a folder `pages` too.
  static const RE2 k_of_tests(R"((^|/)(e2e|tests?|cypress|playwright|__tests__)/)");
  if (!matches(file, k_pages, &page.app, &page.path) || RE2::PartialMatch(page.app, k_of_tests)) return std::nullopt;
  return base_name(file).starts_with('_') || is_named_as_test(file) ? std::nullopt : std::optional(page);
}

// For a layout, a middleware or the like, the folder whose pages it wraps, with the final slash.
std::optional<std::string> wrapped_by(const std::string& file) {
  static const RE2 k_wrapper(
      R"((|.*/)(?:(?:layout|template|loading|error|not-found|_app|_document|middleware|hooks(?:\.server|\.client)?|(?:next|nuxt|svelte)\.config)\.(?:m?[jt]s|[jt]sx)|app\.(?:vue|html)|\+(?:layout|error)[^/]*))");
  static const RE2 k_nuxt(R"((|.*/)(?:layouts|plugins|middleware)/[^/]+\.(?:vue|[jt]s))");
  std::string folder;
  static const RE2 k_only_in_app(R"(pages/(.*/)?(layout|template|loading|error|not-found)\.[jt]sx?$)");
  if (file.contains("pages/") && RE2::PartialMatch(file, k_only_in_app) && !file.contains("app/")) return std::nullopt;
  if (matches(file, k_nuxt, &folder) || matches(file, k_wrapper, &folder)) return folder;
  // In Nuxt, `users.vue` is the parent of the pages in `users/`.
  return file.ends_with(".vue") ? std::optional(file.substr(0, file.size() - 4) + "/") : std::nullopt;
}

}  // namespace

WebRoutes::WebRoutes(const FileTable& files, const PatternTable& table) {
  std::map<std::string, std::vector<FileId>, std::less<>> wrappers;
  std::vector<FileId> web_files;
  std::ranges::copy_if(files.ids(), std::back_inserter(web_files), [&](FileId file) {
    return is_web_source(files[file].path) || base_name(files[file].path).starts_with('+');
  });
  for (const FileId file : web_files) {
    if (const auto folder = wrapped_by(files[file].path)) wrappers[*folder].push_back(file);
  }
  for (const FileId file : web_files) {
    const std::string_view path = files[file].path;
    const auto page = page_of(files[file].path);
    if (!page) continue;
    Route& route = routes_.emplace_back(Route{.app = "/" + page->app,
                                              .segments = segments_of(page->path),
                                              .files = {file},
                                              .is_deleted = files[file].is_only_in_change});
    for (std::size_t end = 0; end < path.size(); ++end) {
      const auto around = end == 0 || path[end - 1] == '/' ? wrappers.find(path.substr(0, end)) : wrappers.end();
      if (around != wrappers.end()) append(route.files, around->second);
    }
  }
  for (const auto& [url, patterns] : table) {
    Route& route = routes_.emplace_back(Route{.segments = segments_of(url)});
    for (const FileId file : files.ids()) {
      const auto names_it = [&](const std::string& pattern) {
        return pattern == files[file].path || path_rule_matches(pattern, files[file].path);
      };
      if (std::ranges::any_of(patterns, names_it)) route.files.push_back(file);
    }
  }
}

std::vector<FileId> WebRoutes::files_at(std::string_view url) const {
  auto segments = split(url, "/");
  std::erase(segments, "");
  std::vector<std::pair<const Route*, Fits>> matching;
  std::map<std::string_view, Fits> best;
  for (const auto& route : routes_) {
    const auto fits = url == k_any_url ? Fits() : fits_of(route.segments, segments);
    if (!fits) continue;
    matching.emplace_back(&route, *fits);
    if (route.is_deleted) continue;
    Fits& of_app = best.try_emplace(route.app, *fits).first->second;
    of_app = std::min(of_app, *fits);
  }
  // If no page has this URL, the app may be served below a base path.
  std::vector<FileId> files;
  if (best.empty() && segments.size() > 1) files = files_at(url.substr(1 + segments.front().size()));
  for (const auto& [route, fits] : matching) {
    const auto of_app = best.find(route->app);
    if (route->app.empty() || of_app == best.end() || fits <= of_app->second) append(files, route->files);
  }
  sort_unique(files);
  return files;
}

}  // namespace smart_tests
