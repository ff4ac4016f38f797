#include "runners/file_profiles.h"
#include "runners/listing.h"
#include "runners/selectors.h"

namespace smart_tests {

Profile jest_profile() {
  Profile profile = files_profile(
      {.name = "jest", .help = "Test files, from `jest --listTests`", .nothing = "--passWithNoTests\n^$"});
  profile.list = list_test_files;
  profile.subset_options = {{"--bare", "", "Print every name as it is, for --runTestsByPath"}};
  profile.format = [plain = profile.format](Tests tests, Use use, SubsetContext& context) {
    if (context.arguments.has("--bare")) return plain(tests, Use::exclude, context);
    return tests.empty() ? plain(tests, use, context) : files_as_regexes(tests, context);
  };
  profile.needs_other_tests = true;
  return profile;
}

}  // namespace smart_tests
