#include <algorithm>

#include "base/error.h"
#include "base/sorted.h"
#include "base/text.h"
#include "domain/file_names.h"
#include "runners/identity.h"
#include "runners/listing.h"
#include "runners/selectors.h"

namespace smart_tests {
namespace {

std::string letters_of(std::string_view name) {
  std::string letters = lower(name);
  std::erase_if(letters, [](char letter) { return letter == ' ' || letter == '_'; });
  return letters;
}

// Robot makes a suite's name from that of its file or folder, without a prefix such as `01__`.
bool is_named_after_the_projects_own(const ReportedCase& reported, Spelling& spelling) {
  const std::string file = reported.file.empty() ? "" : spelling.stored(reported.file);
  if (is_absolute_path(file) || file.starts_with("../")) return false;
  return std::ranges::any_of(split(file, "/"), [top = letters_of(reported.suite)](std::string_view part) {
    if (part.ends_with(".robot")) part = part.substr(0, part.rfind('.'));
    return letters_of(part.contains("__") ? part.substr(part.find("__") + 2) : part) == top;
  });
}

// Any other top suite, such as one that is named after the checkout's folder, may differ from run to run.
TestPath path_of(const ReportedCase& reported, Spelling& spelling) {
  const std::string top = reported.suite + ".";
  const std::string& suite = reported.class_name;
  const bool drops_top = suite.starts_with(top) && !is_named_after_the_projects_own(reported, spelling);
  return TestPath().add("class", drops_top ? suite.substr(top.size()) : suite).add("testcase", reported.name);
}

// The long names of a test are noted for its pattern. It has several if the listings have several top suites.
Listing list(SubsetContext& context) {
  Listing listing;
  for (const auto& reported : cases_of_inputs(context)) {
    std::string& names = context.as_given[listing.candidates.emplace_back(path_of(reported, context.spelling)).text()];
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
                reported.result.path = path_of(reported, context.spelling);
                // Namesakes below two top suites are different tests, and no retries of each other.
                reported.result.variant = reported.suite;
                if (!reported.file.empty()) reported.result.source = stored_file(reported.file, context);
              }};
}

}  // namespace smart_tests
