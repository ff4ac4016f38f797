#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "domain/rules.h"
#include "relevance/imports.h"

namespace smart_tests {

// The files that make the page at a URL: by the file-based routes of Next.js, Nuxt and SvelteKit, and by a table.
class WebRoutes {
 public:
  // `files` are sorted by path.
  WebRoutes(std::span<const SourceFile> files, const PatternTable& table);

  // `url` is as `visits_of` gives it. With the layouts around the page.
  [[nodiscard]] std::vector<FileIndex> files_at(std::string_view url) const;

 private:
  struct Route {
    std::string app;  // The routes of one app compete for a URL. Those of the table have none.
    std::vector<std::string> segments;
    std::vector<FileIndex> files;
  };

  std::vector<Route> routes_;
};

}  // namespace smart_tests
