#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "runners/identity.h"
#include "runners/listing.h"
#include "runners/selectors.h"

namespace smart_tests {
namespace {

// The backslashes of a namespace become dots, as they do in the reports.
TestPath parse(std::string_view name, SubsetContext& /*context*/) {
  return TestPath().add("class", replace_all(before_first(name, "::"), "\\", "."));
}

// Whether this is PHPUnit's placeholder for a test that could not be made, as when a data provider throws. No filter
// can name that test.
bool is_stand_in(const TestPath& test) {
  return test.name_of("class").starts_with("PHPUnit.Framework.");
}

Listing list(SubsetContext& context) {
  Listing listing;
  for_each_piped_line(context, [&](std::string_view line) {
    if (line.starts_with("- ") && line.contains("::")) listing.candidates.push_back(parse(line.substr(2), context));
  });
  std::ranges::copy_if(listing.candidates, std::back_inserter(listing.unloadable), is_stand_in);
  return listing;
}

std::string format(Tests tests, Use use, SubsetContext& /*context*/) {
  if (std::ranges::any_of(tests, is_stand_in)) return "/^/";
  const std::string classes =
      joined(tests, "|", [](const TestPath& test) { return replace_all(test.name_of("class"), ".", "\\\\"); });
  return fmt::format("/^({}({})::)/", use == Use::run ? "" : "?!", classes);
}

void identify(ReportedCase& reported, RecordContext& context) {
  reported.result.path =
      TestPath()
          .add("class",
               replace_all(before_first(reported.class_name.empty() ? reported.suite : reported.class_name, "::"), "\\",
                           "."))
          .add("testcase", reported.name);
  if (!reported.file.empty()) reported.result.source = stored_file(reported.file, context);
}

}  // namespace

Profile phpunit_profile() {
  return {.name = "phpunit",
          .help = "PHPUnit classes, from --list-tests, for --filter",
          .depth = 1,
          .list = list,
          .parse = parse,
          .can_select = made_of({"class"}),
          .format = format,
          .identify = identify};
}

}  // namespace smart_tests
