#include <re2/re2.h>

#include "base/error.h"
#include "base/sorted.h"
#include "runners/file_profiles.h"
#include "runners/identity.h"
#include "runners/selectors.h"

namespace smart_tests {
namespace {

void identify(ReportedCase& reported, RecordContext& context) {
  // A generated description may hold an object's address.
  static const RE2 k_address("0x[0-9a-f]{8,}");
  RE2::GlobalReplace(&reported.name, k_address, "0x");
  std::string file = named_file(reported, context);
  // Old formatters name the file that defines a shared example. Its title then leads to the spec.
  if (!context.candidates.empty() && !context.candidates.contains(TestPath::of_file(file)) &&
      !file.ends_with("_spec.rb"))
    file.clear();
  reported.result.path = path_in_file(file, reported);
}

}  // namespace

Profile rspec_profile() {
  Profile profile = files_profile({.name = "rspec",
                                   .help = "Spec files, or the folders that hold them",
                                   .masks = {"*_spec.rb"},
                                   .nothing = fmt::format("--tag={}", k_no_such_test)});
  profile.identify = identify;
  return profile;
}

}  // namespace smart_tests
