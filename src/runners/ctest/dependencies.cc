#include "runners/ctest/dependencies.h"

#include <map>

#include "base/sorted.h"
#include "reports/json_fields.h"

namespace smart_tests {
namespace {

using Names = std::vector<std::string>;

Names property_of(const Json& test, std::string_view name) {
  for (const auto& property : list_in(test, "properties")) {
    if (text_in(property, "name") == name) return texts_in(property, "value");
  }
  return {};
}

// Maps each fixture to the tests that name it in this property.
std::map<std::string, Names> tests_by_fixture(const Json& tests, std::string_view property) {
  std::map<std::string, Names> names;
  for (const auto& test : tests) {
    for (const auto& fixture : property_of(test, property)) names[fixture].push_back(text_in(test, "name"));
  }
  return names;
}

}  // namespace

std::vector<Dependency> ctest_dependencies(const Json& tests) {
  auto setups = tests_by_fixture(tests, "FIXTURES_SETUP");
  auto cleanups = tests_by_fixture(tests, "FIXTURES_CLEANUP");
  auto users = tests_by_fixture(tests, "FIXTURES_REQUIRED");
  std::vector<Dependency> dependencies;
  for (const auto& test : tests) {
    Names needed = property_of(test, "DEPENDS");
    for (const auto& fixture : property_of(test, "FIXTURES_CLEANUP")) {
      // CTest lists a clean-up as depending on all users of its fixture, but it only has to come after those that run.
      std::erase_if(needed, [&](const std::string& name) { return contains(users[fixture], name); });
      append(needed, setups[fixture]);
    }
    for (const char* role : {"FIXTURES_REQUIRED", "FIXTURES_SETUP"}) {
      for (const auto& fixture : property_of(test, role)) append(needed, cleanups[fixture]);
    }
    for (const auto& fixture : property_of(test, "FIXTURES_REQUIRED")) append(needed, setups[fixture]);
    sort_unique(needed);
    for (const auto& name : needed) {
      dependencies.push_back(
          {.test = TestPath().add("testcase", text_in(test, "name")), .needs = TestPath().add("testcase", name)});
    }
  }
  return dependencies;
}

}  // namespace smart_tests
