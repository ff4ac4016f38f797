#pragma once

// Reads from Maven's POM files which classes are run as tests.

#include <string>
#include <string_view>
#include <vector>

namespace smart_tests {

// The classes that Surefire or Failsafe runs in a module.
struct SurefirePatterns {
  std::vector<std::string> includes;  // If it is empty, the plugin's default patterns apply.
  std::vector<std::string> excludes;
  bool failsafe = false;

  [[nodiscard]] bool takes(std::string_view class_name) const;
};

// Takes the includes and the excludes each from the nearest pom.xml at or above `folder` that sets them. Maven's
// profiles are ignored.
SurefirePatterns patterns_for(const std::string& folder, bool failsafe);

}  // namespace smart_tests
