#include "runners/profile.h"

#include <algorithm>

namespace smart_tests {

const std::vector<Profile>& all_profiles() {
  static const std::vector<Profile> k_profiles{ctest_profile(), file_profile(), googletest_profile(), pytest_profile(),
                                               raw_profile()};
  return k_profiles;
}

const Profile& profile_named(std::string_view name) {
  const auto found = std::ranges::find(all_profiles(), name, &Profile::name);
  if (found == all_profiles().end()) throw Error("there is no runner profile '{}'", name);
  return *found;
}

}  // namespace smart_tests
