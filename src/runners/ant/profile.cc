#include "runners/jvm/profiles.h"
#include "runners/selectors.h"

namespace smart_tests {

Profile ant_profile() {
  Profile profile = classes_profile("ant", "Test classes below source folders, as files for an includesfile");
  profile.list = [](SubsetContext& context) {
    Listing listing;
    for (const auto& each : test_classes(context))
      context.as_given[listing.candidates.emplace_back(class_path(each.name)).text()] = each.path;
    return listing;
  };
  profile.format = [](Tests tests, Use use, SubsetContext& context) {
    if (tests.empty() && use == Use::run) return std::string(k_no_such_test);
    return one_per_line(tests, [&](const TestPath& test) {
      return context.as_given.try_emplace(test.text(), class_file_stem(test) + ".java").first->second;
    });
  };
  return profile;
}

}  // namespace smart_tests
