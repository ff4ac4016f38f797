#include <re2/re2.h>

#include "runners/file_profiles.h"
#include "runners/identity.h"

namespace smart_tests {
namespace {

// The JUnit formatters turn `t/a.t` into `t_a_t`, and put each assertion's number before its name.
void identify(ReportedCase& reported, RecordContext& context) {
  static const RE2 k_number(R"(^\d+( - |$))");
  const std::string& script = reported.suite.empty() ? reported.class_name : reported.suite;
  const auto file = context.files.find_flattened(script);
  RE2::Replace(&reported.name, k_number, "");
  reported.result.path = TestPath::of_file(file && !script.contains('/') ? *file : stored_file(script, context))
                             .add("testcase", reported.name.empty() ? "(unnamed)" : reported.name);
}

}  // namespace

Profile prove_profile() {
  Profile profile =
      files_profile({.name = "prove", .help = "Perl test files, or the folders that hold them", .masks = {"*.t"}});
  profile.identify = identify;
  return profile;
}

}  // namespace smart_tests
