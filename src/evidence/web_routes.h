#pragma once

// Finds the files that make the page at a URL, so that a browser test can depend on the pages that it opens.
// It knows the file-based routes of Next.js, Nuxt and SvelteKit, and takes any others from the settings.

#include <string>
#include <string_view>
#include <vector>

#include "domain/rules.h"
#include "evidence/file_table.h"

namespace smart_tests {

class WebRoutes {
 public:
  // `table` is the `[routes]` of the settings.
  WebRoutes(const FileTable& files, const PatternTable& table);

  // The page's own files and the layouts around it, sorted. `url` is as `visited_urls_of` gives it.
  [[nodiscard]] std::vector<FileId> files_at(std::string_view url) const;

 private:
  struct Route {
    std::string app;  // Within an app only the most exact route serves a URL. Routes of the settings have no app.
    std::vector<std::string> segments;
    std::vector<FileId> files;
    bool is_deleted = false;  // It served its URLs before the change, so it does not hide the route that does now.
  };

  std::vector<Route> routes_;
};

}  // namespace smart_tests
