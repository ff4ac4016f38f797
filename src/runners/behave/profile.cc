#include "base/text.h"
#include "runners/file_profiles.h"
#include "runners/identity.h"
#include "runners/selectors.h"

namespace smart_tests {
namespace {

// A suite is named `folder.file.Feature title`, and any of the parts may hold dots.
void identify(ReportedCase& reported, RecordContext& context) {
  std::string file = reported.file.empty() ? "" : stored_file(reported.file, context);
  const std::string name = reported.suite;
  for (auto dot = name.rfind('.'); file.empty() && dot != std::string::npos && dot > 0;
       dot = name.rfind('.', dot - 1)) {
    file = context.files.find_flattened(name.substr(0, dot) + ".feature").value_or("");
    reported.class_name = name.substr(dot + 1);
  }
  reported.result.path = path_in_file(file, reported);
}

}  // namespace

Profile behave_profile() {
  Profile profile = files_profile({.name = "behave", .help = "Feature files, for behave -i", .masks = {"*.feature"}});
  profile.format = [](Tests tests, Use /*use*/, SubsetContext& context) {
    if (tests.empty()) return std::string("^$");
    // behave matches the path from the current folder, or the absolute one.
    return joined(tests, "|", [&](const TestPath& test) {
      return "(^|/)" + regex_for(after_last(file_argument(test, context), "../")) + "$";
    });
  };
  profile.identify = identify;
  return profile;
}

}  // namespace smart_tests
