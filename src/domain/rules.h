#pragma once

// The settings that steer selection for one suite: which changes run everything, which tests have which tags, and which
// tests depend on which files.

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/describe.h"

namespace smart_tests {

// The default patterns for `Rules::run_all`, which match lock files and build files.
std::vector<std::string> default_run_all();

using PatternTable = std::map<std::string, std::vector<std::string>>;

// A suite's settings for selection.
struct Rules {
  std::vector<std::string> run_all = default_run_all();
  PatternTable tags;  // The tests that have each tag.
  std::string critical_tag = "critical";
  // `tags` includes the runner's own tags as they are now, so the tags in old reports are ignored.
  bool tags_are_listed = false;
  PatternTable paths;   // The tests to run when a file changes.
  PatternTable routes;  // The files that make the page at a URL.
  // The share of builds that are learning runs. If it is unset, it is as large as the confidence promise needs.
  std::optional<double> learning_share;
  // Cases of the same name within one report count as retries. Only the machine that reads reports needs this.
  bool namesakes_are_retries = false;
  bool traces = true;  // Whether `run` records traces and selections use them.

  // The first changed file that calls for the whole suite, or "".
  [[nodiscard]] std::string run_all_trigger(std::span<const std::string> changed_files) const;
  [[nodiscard]] std::string digest() const;
};
DESCRIBE_FIELDS(Rules, run_all, tags, critical_tag, tags_are_listed, paths, routes, learning_share, traces);

}  // namespace smart_tests
