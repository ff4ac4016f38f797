#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace smart_tests {

// The classes that Surefire or Failsafe runs in a module.
struct SurefirePatterns {
  std::vector<std::string> includes;  // Empty for the plugin's own.
  std::vector<std::string> excludes;
  bool failsafe = false;

  [[nodiscard]] bool takes(std::string_view class_name) const;
};

// From the nearest pom.xml at or above `folder` that sets each list. Profiles are not looked at.
SurefirePatterns patterns_for(const std::string& folder, bool failsafe);

}  // namespace smart_tests
