#include "runners/jvm/profiles.h"
#include "runners/listing.h"
#include "runners/selectors.h"

namespace smart_tests {

Profile adb_profile() {
  Profile profile = classes_profile("adb", "Android test classes, from `am instrument -e log true`, for -e class");
  profile.input.clear();
  // A nested class is not folded into its outer class, because it runs only under its own name.
  profile.parse = [](std::string_view name, SubsetContext& /*context*/) { return TestPath().add("class", name); };
  profile.list = [](SubsetContext& context) {
    constexpr std::string_view k_mark = "INSTRUMENTATION_STATUS: class=";
    Listing listing;
    for_each_piped_line(context, [&](std::string_view line) {
      if (line.starts_with(k_mark)) listing.candidates.push_back(TestPath().add("class", line.substr(k_mark.size())));
    });
    return listing;
  };
  profile.format = [](Tests tests, Use /*use*/, SubsetContext& /*context*/) {
    return joined(tests, ",", [](const TestPath& test) { return test.name_of("class"); });
  };
  profile.identify = [](ReportedCase& reported, RecordContext& /*context*/) {
    reported.result.path.add("class", reported.class_name.empty() ? reported.suite : reported.class_name)
        .add("testcase", reported.name);
  };
  return profile;
}

}  // namespace smart_tests
