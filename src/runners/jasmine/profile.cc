#include "base/error.h"
#include "runners/file_profiles.h"
#include "runners/selectors.h"

namespace smart_tests {

Profile jasmine_profile() {
  Profile profile = files_profile({.name = "jasmine", .help = "Spec files, as the globs that Jasmine takes"});
  profile.format = [](Tests tests, Use use, SubsetContext& context) {
    if (tests.empty() && use == Use::run) return fmt::format("--filter={}", k_no_such_test);
    return one_per_line(tests, [&](const TestPath& test) { return glob_for(file_argument(test, context)); });
  };
  return profile;
}

}  // namespace smart_tests
