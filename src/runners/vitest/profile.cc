#include <re2/re2.h>

#include <set>

#include "base/error.h"
#include "base/text.h"
#include "runners/file_profiles.h"
#include "runners/listing.h"
#include "runners/selectors.h"

namespace smart_tests {
namespace {

// `vitest list --filesOnly` puts "[project] " before each file where there are projects.
Listing list(SubsetContext& context) {
  static const RE2 k_project(R"((?m)^\[[^\]\n]+\] )");
  std::string text = read_piped_list(context);
  RE2::GlobalReplace(&text, k_project, "");
  context.listing = std::move(text);
  return list_test_files(context);
}

// Vitest selects every file whose path contains an argument, so this excludes the files that would match by accident.
std::string exclusions_for(Tests tests, const SubsetContext& context) {
  std::set<std::string> lines;
  for (const auto& [test, others] : lookalikes(tests, others_than(tests, context), context)) {
    for (const auto& other : others)
      lines.insert("\n--exclude=" + replace_all(glob_for(file_argument(other, context)), " ", "[[:space:]]"));
  }
  return join(std::vector(lines.begin(), lines.end()), "");
}

}  // namespace

Profile vitest_profile() {
  Profile profile = files_profile({.name = "vitest",
                                   .help = "Test files, from `vitest list --filesOnly`",
                                   .nothing = fmt::format("--passWithNoTests\n{}", k_no_such_test)});
  profile.list = list;
  profile.format = [plain = profile.format](Tests tests, Use use, SubsetContext& context) {
    return plain(tests, use, context) + (use == Use::run ? exclusions_for(tests, context) : "");
  };
  profile.needs_other_tests = true;
  return profile;
}

}  // namespace smart_tests
