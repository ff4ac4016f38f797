#include "runners/file_profiles.h"
#include "runners/identity.h"
#include "runners/selectors.h"

namespace smart_tests {

Profile cypress_profile() {
  Profile profile = files_profile({.name = "cypress", .help = "Spec files, for cypress run --spec"});
  profile.format = [](Tests tests, Use /*use*/, SubsetContext& context) {
    return joined(tests, ",", [&](const TestPath& test) { return glob_for(file_argument(test, context)); });
  };
  profile.identify = [](ReportedCase& reported, RecordContext& context) {
    // Only a report's first suite names the file.
    if (reported.file.empty()) reported.file = reported.earlier_file;
    reported.result.path = path_in_file(named_file(reported, context), reported);
  };
  return profile;
}

}  // namespace smart_tests
