#include "base/error.h"
#include "domain/file_names.h"
#include "runners/file_profiles.h"
#include "runners/identity.h"
#include "runners/selectors.h"

namespace smart_tests {
namespace {

// Ruby's Cucumber writes features/a.feature to TEST-features-a.xml.
void identify(ReportedCase& reported, RecordContext& context) {
  std::string file = named_file(reported, context);
  if (const auto name = base_name(context.report); file.empty() && name.starts_with("TEST-")) {
    file = context.files.find_flattened(fmt::format("{}.feature", name.substr(5, name.rfind('.') - 5))).value_or("");
  }
  reported.result.path = path_in_file(file, reported);
}

}  // namespace

Profile cucumber_profile() {
  Profile profile = files_profile({.name = "cucumber",
                                   .help = "Feature files, or the folders that hold them",
                                   .masks = {"*.feature"},
                                   .nothing = fmt::format("--tags\n@{}", k_no_such_test)});
  profile.identify = identify;
  return profile;
}

}  // namespace smart_tests
