#include "base/text.h"
#include "runners/file_profiles.h"
#include "runners/identity.h"
#include "runners/title_index.h"
#include "system/files.h"

namespace smart_tests {
namespace {

// A report names the file that defines the test's method. For an inherited test, that is not the file that runs it.
void identify(ReportedCase& reported, RecordContext& context) {
  if (reported.class_name.empty()) reported.class_name = reported.suite;
  // An old reporter puts all tests in this one class, so each must be found by its own name.
  if (reported.class_name == "Minitest::Result") reported.suite_number = std::hash<std::string>()(reported.name);
  std::string file = named_file(reported, context);
  const auto declaring = context.titles.files_with(after_last(reported.class_name, "::"));
  if (declaring.size() == 1 && (file.empty() || is_file(context.spelling.workspace().absolute(file))))
    file = declaring.front();
  reported.result.path = path_in_file(file, reported);
}

}  // namespace

Profile minitest_profile() {
  Profile profile = files_profile({.name = "minitest",
                                   .help = "Ruby test files, or the folders that hold them",
                                   .masks = {"*_test.rb", "test_*.rb"}});
  profile.identify = identify;
  return profile;
}

}  // namespace smart_tests
