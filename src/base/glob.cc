#include "base/glob.h"

#include <fnmatch.h>

#include <string>
#include <vector>

#include "base/text.h"

namespace smart_tests {

bool glob_matches(std::string_view pattern, std::string_view path) {
  const auto segments = split(path, "/");
  // matched[n]: the pattern so far matches the first n segments.
  std::vector<bool> matched(segments.size() + 1);
  matched[0] = true;
  for (const auto part : split(pattern, "/")) {
    const std::string wanted(part);
    std::vector<bool> next(matched.size());
    next[0] = matched[0] && part == "**";
    for (std::size_t n = 1; n < next.size(); ++n) {
      next[n] = part == "**" ? matched[n] || next[n - 1]
                             : matched[n - 1] && fnmatch(wanted.c_str(), std::string(segments[n - 1]).c_str(), 0) == 0;
    }
    matched = std::move(next);
  }
  return matched.back();
}

bool path_rule_matches(std::string_view pattern, std::string_view path) {
  if (pattern.ends_with('/')) pattern.remove_suffix(1);
  std::string glob = pattern.contains('/') ? "" : "**/";
  if (pattern.starts_with("./")) pattern.remove_prefix(1);
  if (pattern.starts_with('/')) pattern.remove_prefix(1);
  // This is a quick way to reject most paths: they do not contain the literal text that the pattern ends with.
  if (!path.contains(pattern.substr(pattern.find_last_of("*?]\\/") + 1))) return false;
  return glob_matches(glob.append(pattern).append("/**"), path);
}

}  // namespace smart_tests
