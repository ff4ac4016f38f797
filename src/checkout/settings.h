#pragma once

#include <map>
#include <string>

#include "domain/rules.h"

namespace smart_tests {

// smart-tests.toml, at the root of the repository.
struct Settings {
  std::string default_branch;
  Rules rules;
  std::map<std::string, Rules> suites;

  [[nodiscard]] const Rules& rules_for(const std::string& suite) const;
};

// The defaults if there is no file. Throws Error, with the line, for a wrong value or an unknown key.
Settings load_settings(const std::string& root);

}  // namespace smart_tests
