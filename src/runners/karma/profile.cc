#include <filesystem>

#include "base/error.h"
#include "base/text.h"
#include "runners/file_profiles.h"
#include "runners/selectors.h"

namespace smart_tests {
namespace {

// Karma and `ng test` read names from the project's own folder, so --base is not put in front of them.
std::string name_below_base(const TestPath& test, const SubsetContext& context) {
  const std::string name = file_argument(test, context);
  const auto base = context.arguments.value("--base");
  const std::string prefix = base ? (std::filesystem::path(*base) / "").string() : "";
  return name.starts_with(prefix) ? name.substr(prefix.size()) : name;
}

}  // namespace

Profile karma_profile() {
  Profile profile = files_profile({.name = "karma", .help = "Spec files, for Karma or `ng test`"});
  profile.subset_options = {{"--with", "ng", "Print --include options"}};
  profile.format = [](Tests tests, Use use, SubsetContext& context) {
    const auto tool = context.arguments.value("--with");
    if (tool && tool != "ng") throw Error("--with: '{}' is not ng", *tool);
    return joined(tests, tool ? " " : "\n", [&](const TestPath& test) {
      const std::string name = name_below_base(test, context);
      return tool ? (use == Use::run ? "--include=" : "--exclude=") + replace_all(glob_for(name), " ", "?") : name;
    });
  };
  return profile;
}

}  // namespace smart_tests
