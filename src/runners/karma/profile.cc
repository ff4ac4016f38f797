#include "base/error.h"
#include "base/text.h"
#include "runners/file_profiles.h"
#include "runners/selectors.h"

namespace smart_tests {

Profile karma_profile() {
  Profile profile = files_profile({.name = "karma", .help = "Spec files, for Karma or `ng test`"});
  profile.subset_options = {{"--with", "ng", "Print --include options"}};
  profile.format = [plain = profile.format](Tests tests, Use use, SubsetContext& context) {
    const auto tool = context.arguments.value("--with");
    if (!tool) return plain(tests, use, context);
    if (tool != "ng") throw Error("--with: '{}' is not ng", *tool);
    return joined(tests, " ", [&](const TestPath& test) {
      return (use == Use::run ? "--include=" : "--exclude=") +
             replace_all(glob_for(file_argument(test, context)), " ", "?");
    });
  };
  return profile;
}

}  // namespace smart_tests
