#include <algorithm>

#include "base/error.h"
#include "runners/identity.h"
#include "runners/listing.h"
#include "runners/selectors.h"

namespace smart_tests {
namespace {

TestPath path_of(const ReportedCase& reported) {
  return TestPath().add("class", reported.class_name).add("testcase", reported.name);
}

Listing list(SubsetContext& context) {
  Listing listing;
  std::ranges::transform(cases_of_inputs(context), std::back_inserter(listing.candidates), path_of);
  return listing;
}

// Robot ignores spaces and underscores in a pattern, and `?` stands for any letter, so nothing needs quotes.
std::string pattern_for(const TestPath& test) {
  std::string pattern = test.name_of("class") + "." + test.name_of("testcase");
  std::ranges::replace(pattern, ' ', '_');
  std::ranges::replace_if(
      pattern, [](char letter) { return std::string_view("*[]'\"\\`$&|;<>(){}#!~").contains(letter); }, '?');
  return "-t " + pattern;
}

}  // namespace

Profile robot_profile() {
  return {.name = "robot",
          .help = "Robot Framework tests, from the output.xml of --dryrun, for -t",
          .depth = 2,
          .input = "FILE...",
          .list = list,
          .parse = [](std::string_view line, SubsetContext& /*context*/) { return TestPath::parse(line); },
          .can_select = made_of({"class", "testcase"}),
          .format =
              [](Tests tests, Use use, SubsetContext& /*context*/) {
                return tests.empty() && use == Use::run ? fmt::format("--runemptysuite -t {}", k_no_such_test)
                                                        : joined(tests, " ", pattern_for);
              },
          .identify =
              [](ReportedCase& reported, RecordContext& context) {
                reported.result.path = path_of(reported);
                if (!reported.file.empty()) reported.result.source = stored_file(reported.file, context);
              }};
}

}  // namespace smart_tests
