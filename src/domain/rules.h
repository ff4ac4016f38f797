#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace smart_tests {

// Lock files and build files.
std::vector<std::string> default_run_all();

using PatternTable = std::map<std::string, std::vector<std::string>>;

// A suite's settings for selection.
struct Rules {
  std::vector<std::string> run_all = default_run_all();
  PatternTable tags;  // The tests that have each tag.
  std::string critical_tag = "critical";
  bool tags_are_listed = false;  // `tags` has the runner's own as they are now, so those of old reports do not count.
  PatternTable paths;            // The tests to run when a file changes.
  PatternTable routes;           // The files that make the page at a URL.
  std::optional<double> learning_share;  // Else as much as the promise needs.
  bool namesakes_are_retries = false;    // Within one report. Only the machine that reads reports needs it.

  // The first changed file that calls for the whole suite, or "".
  [[nodiscard]] std::string run_all_trigger(std::span<const std::string> changed_files) const;
  [[nodiscard]] std::string digest() const;
};

}  // namespace smart_tests
