#include <re2/re2.h>

#include "base/error.h"
#include "base/sorted.h"
#include "reports/report_values.h"
#include "runners/file_profiles.h"
#include "runners/identity.h"
#include "runners/listing.h"
#include "runners/selectors.h"

namespace smart_tests {
namespace {

// Reads either file names or the output of `playwright test --list`. A line of that is "[project] › a.spec.ts:3:5 ›
// title", with the file relative to the test folder.
Listing list(SubsetContext& context) {
  static const RE2 k_listed(R"((?:\[[^›]*\] › )?(.+?):\d+:\d+ › .*)");
  context.listing = read_piped_list(context);
  if (!context.listing->contains("Listing tests:")) return list_piped_files(context);
  Listing listing{.by_runner = true};
  for_each_piped_line(context, [&](std::string_view line) {
    std::string name;
    if (!RE2::FullMatch(std::string(line), k_listed, &name)) return;
    const auto& file = context.spelling.find(name);
    if (!file) throw Error("{} fits no file here, or several: list the files with `find`", name);
    listing.candidates.push_back(TestPath::of_file(*file));
  });
  return listing;
}

// Playwright's JUnit report names the file relative to the test folder, and gives the project as the host name.
void identify(ReportedCase& reported, RecordContext& context) {
  if (reported.file.empty()) reported.file = reported.suite;
  reported.result.path = TestPath::of_file(named_file(reported, context)).add("testcase", reported.name);
  if (reported.result.variant.empty()) reported.result.variant = reported.host;
  append(reported.result.tags, tags_in_title(reported.name));
  sort_unique(reported.result.tags);
}

}  // namespace

Profile playwright_profile() {
  Profile profile = files_profile({.name = "playwright",
                                   .help = "Test files, listed one a line or by `playwright test --list`",
                                   .nothing = "--pass-with-no-tests\n^$"});
  profile.list = list;
  profile.format = [plain = profile.format](Tests tests, Use use, SubsetContext& context) {
    return tests.empty() ? plain(tests, use, context) : files_as_regexes(tests, context);
  };
  profile.identify = identify;
  profile.needs_other_tests = true;
  return profile;
}

}  // namespace smart_tests
