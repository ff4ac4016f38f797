#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "domain/change.h"
#include "domain/test_path.h"

namespace smart_tests {

// Lock files and build files.
std::vector<std::string> default_run_all();

// A suite's settings for selection.
struct Rules {
  std::vector<std::string> run_all = default_run_all();
  std::vector<std::string> critical;
  std::optional<double> learning_share;  // Else as much as the promise needs.

  // The first changed file that calls for the whole suite, or "".
  [[nodiscard]] std::string run_all_trigger(std::span<const std::string> changed_files) const;

  // A pattern matches the test's file, or its names as a runner spells them: `a.py::Class::case`, `Suite.Case`.
  [[nodiscard]] bool is_critical(const TestPath& test) const;

  [[nodiscard]] std::string digest() const;
};

}  // namespace smart_tests
