#pragma once

// Takes apart the `test` script of a package.json, such as `eslint . && npm run test:unit`.

#include <map>
#include <string>
#include <vector>

namespace smart_tests {

// One of the calls that the script leads to.
struct ScriptStep {
  std::string text;
  std::vector<std::string> command;  // It makes just this call. Empty if that would need a shell.
};

std::vector<ScriptStep> steps_of_test_script(const std::map<std::string, std::string>& scripts,
                                             const std::string& package_manager);

}  // namespace smart_tests
