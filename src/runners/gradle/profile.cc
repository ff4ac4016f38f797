#include <algorithm>

#include "base/error.h"
#include "runners/jvm/profiles.h"
#include "runners/selectors.h"
#include "system/files.h"

namespace smart_tests {
namespace {

// Gradle excludes class files, and each nested class has its own.
std::string class_files(const TestPath& test, SubsetContext& context) {
  const std::string stem = class_file_stem(test);
  bool nested = false;
  for (const char* extension : {".java", ".kt", ".groovy", ".scala"}) {
    const auto& file = context.spelling.find(stem + extension);
    const std::string path = file ? context.spelling.workspace().absolute(*file) : "";
    if (is_file(path))
      nested |=
          std::ranges::any_of(classes_in(read_bytes(open_for_reading(path).get(), path), stem), &JvmClass::has_nested);
  }
  return nested ? fmt::format("{0}.class,{0}$*.class", stem) : stem + ".class";
}

std::string format(Tests tests, Use use, SubsetContext& context) {
  const bool bare = context.arguments.has("--bare");
  if (tests.empty()) return use == Use::run && !bare ? "-x test" : "";
  if (use == Use::exclude)
    return (bare ? "" : "-PexcludeTests=") +
           joined(tests, ",", [&](const TestPath& test) { return class_files(test, context); });
  return joined(tests, bare ? "\n" : " ",
                [&](const TestPath& test) { return (bare ? "" : "--tests ") + test.name_of("class"); });
}

}  // namespace

Profile gradle_profile() {
  Profile profile = classes_profile("gradle", "Test classes below source folders, for --tests");
  profile.subset_options = {{"--bare", "", "Print only the names"}};
  profile.list = [](SubsetContext& context) {
    Listing listing;
    for (const auto& each : test_classes(context)) listing.candidates.push_back(class_path(each.name));
    return listing;
  };
  profile.format = format;
  return profile;
}

}  // namespace smart_tests
