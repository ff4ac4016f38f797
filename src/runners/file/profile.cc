#include "runners/file_profiles.h"
#include "runners/identity.h"

namespace smart_tests {

Profile file_profile() {
  Profile profile =
      files_profile({.name = "file", .help = "Any runner that takes test files, listed one a line on standard input"});
  profile.identify = [](ReportedCase& reported, RecordContext& context) {
    reported.result.path = path_by_file(reported, context);
  };
  return profile;
}

}  // namespace smart_tests
