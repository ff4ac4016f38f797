#include "base/text.h"
#include "domain/file_names.h"
#include "domain/runner_names.h"
#include "runners/listing.h"
#include "runners/selectors.h"

namespace smart_tests {
namespace {

// Tests are single cases, at whatever depth their namespace puts them.
constexpr std::size_t k_any_depth = 100;

Listing list(SubsetContext& context) {
  Listing listing;
  for (auto& reported : cases_of_inputs(context)) {
    if (!reported.result.path.empty()) listing.candidates.push_back(std::move(reported.result.path));
  }
  return listing;
}

std::string format(Tests tests, Use /*use*/, SubsetContext& context) {
  std::vector<TestPath> wanted(tests.begin(), tests.end());
  if (const auto assembly = context.arguments.value("--assembly")) {
    std::erase_if(wanted,
                  [&](const TestPath& test) { return test.name_of("Assembly") != base_name(normal_path(*assembly)); });
  }
  return wanted.empty() ? k_no_such_test : one_per_line(wanted, dotnet_full_name);
}

// Identifies a case from a JUnit logger, which may leave tabs and escapes in its values.
void identify(ReportedCase& reported, RecordContext& /*context*/) {
  const auto clean = [](std::string_view value) { return percent_decoded(trim(before_first(trim(value), "\t"))); };
  const std::string name = clean(reported.name);
  reported.result.path = dotnet_path(clean(reported.suite), clean(reported.class_name) + "." + name, name);
}

}  // namespace

Profile nunit_profile() {
  return {
      .name = "nunit",
      .help = "NUnit cases, from the files of --explore, for --testlist",
      .depth = k_any_depth,
      .input = "FILE...",
      .subset_options = {{"--assembly", "NAME", "Print only this assembly's tests, where several have the same names"}},
      .list = list,
      .parse = [](std::string_view line, SubsetContext& /*context*/) { return TestPath::parse(line); },
      .can_select = [](const TestPath& test) { return !test.name_of("TestCase").empty(); },
      .format = format,
      .identify = identify};
}

}  // namespace smart_tests
