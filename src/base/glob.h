#pragma once

// Matches paths against glob patterns, without touching the file system.

#include <string_view>

namespace smart_tests {

// Shell patterns on `/`-separated paths, where the segment `**` stands for any number of segments.
bool glob_matches(std::string_view pattern, std::string_view path);

// Matches as .gitignore does: a pattern without `/` matches in any folder, and a pattern that matches a folder also
// matches everything below it.
bool path_rule_matches(std::string_view pattern, std::string_view path);

}  // namespace smart_tests
