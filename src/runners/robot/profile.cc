#include <algorithm>

#include "base/error.h"
#include "base/sorted.h"
#include "base/text.h"
#include "runners/identity.h"
#include "runners/listing.h"
#include "runners/selectors.h"

namespace smart_tests {
namespace {

// Robot names the top suite after the folder, which differs between checkouts, so it is no part of a test's path.
TestPath path_of(const ReportedCase& reported) {
  const std::string top = reported.suite + ".";
  const std::string& suite = reported.class_name;
  return TestPath()
      .add("class", suite.starts_with(top) ? suite.substr(top.size()) : suite)
      .add("testcase", reported.name);
}

// The long names of a test are noted for its pattern. It has several if the listings have several top suites.
Listing list(SubsetContext& context) {
  Listing listing;
  for (const auto& reported : cases_of_inputs(context)) {
    std::string& names = context.as_given[listing.candidates.emplace_back(path_of(reported)).text()];
    names += (names.empty() ? "" : "\n") + reported.class_name + "." + reported.name;
  }
  return listing;
}

// Robot ignores spaces and underscores in a pattern, and `?` stands for any letter, so nothing needs quotes.
std::string plain_pattern(std::string_view name) {
  std::string pattern(name);
  std::ranges::replace(pattern, ' ', '_');
  std::ranges::replace_if(
      pattern, [](char letter) { return std::string_view("*[]'\"\\`$&|;<>(){}#!~").contains(letter); }, '?');
  return pattern;
}

// Without a listing the top suite's name is not known, nor whether there is one.
std::string patterns_for(const TestPath& test, const SubsetContext& context) {
  const auto given = context.as_given.find(test.text());
  if (given == context.as_given.end())
    return fmt::format("-t {0} -t *.{0}", plain_pattern(test.name_of("class") + "." + test.name_of("testcase")));
  std::vector<std::string> patterns;
  for (const auto name : lines_of(given->second)) patterns.push_back("-t " + plain_pattern(name));
  sort_unique(patterns);
  return join(patterns, " ");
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
              [](Tests tests, Use use, SubsetContext& context) {
                return tests.empty() && use == Use::run
                           ? fmt::format("--runemptysuite -t {}", k_no_such_test)
                           : joined(tests, " ", [&](const TestPath& test) { return patterns_for(test, context); });
              },
          .identify =
              [](ReportedCase& reported, RecordContext& context) {
                reported.result.path = path_of(reported);
                // Namesakes below two top suites are different tests, and no retries of each other.
                reported.result.variant = reported.suite;
                if (!reported.file.empty()) reported.result.source = stored_file(reported.file, context);
              }};
}

}  // namespace smart_tests
