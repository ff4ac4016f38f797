#include "runners/profile.h"

#include <algorithm>

#include "base/error.h"

namespace smart_tests {

const std::vector<Profile>& all_profiles() {
  static const std::vector<Profile> k_profiles{SMART_TESTS_ALL_PROFILES};
  return k_profiles;
}

const Profile& profile_named(std::string_view name) {
  const auto found = std::ranges::find(all_profiles(), name, &Profile::name);
  if (found == all_profiles().end()) throw Error("there is no runner profile '{}'", name);
  return *found;
}

std::function<bool(const TestPath&)> made_of(std::vector<std::string> types) {
  return [types = std::move(types)](const TestPath& test) {
    return test.depth() == types.size() &&
           std::ranges::none_of(types, [&](const auto& type) { return test.escaped_name_of(type).empty(); });
  };
}

}  // namespace smart_tests
