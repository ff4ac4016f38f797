#pragma once

#include <string_view>

namespace smart_tests {

// Shell patterns on `/`-separated paths, where the segment `**` stands for any number of segments.
bool glob_matches(std::string_view pattern, std::string_view path);

// As in .gitignore: a pattern without `/` matches at any depth, and a matching folder takes in all below it.
bool path_rule_matches(std::string_view pattern, std::string_view path);

}  // namespace smart_tests
