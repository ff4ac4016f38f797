#include <re2/re2.h>

#include "base/error.h"
#include "runners/file_profiles.h"
#include "runners/identity.h"
#include "runners/selectors.h"

namespace smart_tests {
namespace {

void identify(ReportedCase& reported, RecordContext& context) {
  // A fixture that fails is a case named `setUpClass (module.Class)`.
  static const RE2 k_fixture(R"((\w+) \((.+)\))");
  if (reported.class_name.empty())
    RE2::FullMatch(std::string(reported.name), k_fixture, &reported.name, &reported.class_name);
  reported.result.path = path_by_file(reported, context);
}

}  // namespace

Profile unittest_profile() {
  Profile profile = files_profile({.name = "unittest",
                                   .help = "Python test files, or the folders that hold them",
                                   .masks = {"test*.py", "*_test.py"},
                                   .nothing = fmt::format("-k\n{}", k_no_such_test)});
  profile.identify = identify;
  return profile;
}

}  // namespace smart_tests
