#include "base/error.h"
#include "base/text.h"
#include "runners/listing.h"
#include "runners/selectors.h"

namespace smart_tests {
namespace {

Listing list(SubsetContext& context) {
  Listing listing;
  for_each_piped_line(context, [&](std::string_view line) {
    // A module's line is "ABI module". The modules follow the console's greeting, so earlier lines are dropped.
    if (const auto words = split(line, " "); words.size() == 2)
      listing.candidates.push_back(TestPath().add("Module", words[1]));
    if (line.contains("starting command")) listing = {};
  });
  return listing;
}

std::string format(Tests tests, Use use, SubsetContext& /*context*/) {
  if (tests.empty() && use == Use::run) return fmt::format(R"(--include-filter "{}")", k_no_such_test);
  return one_per_line(tests, [&](const TestPath& test) {
    return fmt::format(R"(--{}-filter "{}")", use == Use::run ? "include" : "exclude", test.name_of("Module"));
  });
}

}  // namespace

Profile cts_profile() {
  return {.name = "cts",
          .help = "Modules of Android's CTS, from `list modules`, for `run cts`",
          .depth = 1,
          .list = list,
          .parse = [](std::string_view name, SubsetContext& /*context*/) { return TestPath().add("Module", name); },
          .can_select = made_of({"Module"}),
          .format = format,
          .identify =
              [](ReportedCase& reported, RecordContext& /*context*/) {
                reported.result.path.add("Module", reported.suite)
                    .add("TestCase", reported.class_name)
                    .add("Test", reported.name);
              }};
}

}  // namespace smart_tests
