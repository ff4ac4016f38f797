#include <algorithm>

#include "base/text.h"
#include "runners/googletest/filter.h"
#include "runners/identity.h"
#include "runners/listing.h"
#include "runners/selectors.h"
#include "system/console.h"

namespace smart_tests {
namespace {

constexpr std::size_t k_longest_argument = (128 * 1024) - 32;

TestPath parse(std::string_view name, SubsetContext& /*context*/) {
  const auto suite = before_first(name, ".");
  const auto test = name.substr(std::min(name.size(), suite.size() + 1));
  return TestPath().add("class", suite).add("testcase", test == "*" ? "" : test);
}

// Reads the output of --gtest_list_tests: a line "Suite.", and then its cases indented by two spaces. Either kind of
// line may end in a comment, and the program may print other lines too.
Listing list(SubsetContext& context) {
  Listing listing;
  const std::string text = read_piped_list(context);
  std::string_view suite;
  for (const auto line : lines_of(text)) {
    const auto name = trim(before_first(line, "  # "));
    if (name.empty() || name.contains(' ')) continue;
    if (name.ends_with('.')) {
      suite = name.substr(0, name.size() - 1);
    } else if ((line.starts_with("  ") || line.starts_with('\t')) && !suite.empty()) {
      listing.candidates.push_back(TestPath().add("class", suite).add("testcase", name));
    }
  }
  return listing;
}

std::string format(Tests tests, Use use, SubsetContext& /*context*/) {
  if (tests.empty()) return use == Use::run ? "-*" : "";
  std::string filter = googletest_filter(tests);
  if (filter.size() > k_longest_argument)
    warn("the filter is too long for a command line: pass it through --gtest_flagfile");
  return filter;
}

void identify(ReportedCase& reported, RecordContext& context) {
  // A failure in SetUpTestSuite is a case with neither a class nor a name.
  reported.result.path.add("class", reported.class_name.empty() ? reported.suite : reported.class_name)
      .add("testcase", reported.name);
  if (!reported.file.empty()) reported.result.source = stored_file(reported.file, context);
}

}  // namespace

std::string googletest_filter(Tests tests) {
  return joined(tests, ":", [](const TestPath& test) {
    std::string pattern = test.name_of("class") + "." + test.name_of("testcase");
    // A filter has no escapes, and a colon or a dash would end the pattern, so each becomes a wildcard.
    std::ranges::replace_if(pattern, [](char letter) { return letter == ':' || letter == '-'; }, '?');
    return pattern;
  });
}

Profile googletest_profile() {
  return {.name = "googletest",
          .help = "GoogleTest cases, from --gtest_list_tests, for --gtest_filter",
          .depth = 2,
          .list = list,
          .parse = parse,
          .can_select =
              [](const TestPath& test) { return !test.name_of("class").empty() && !test.name_of("testcase").empty(); },
          .format = format,
          .identify = identify};
}

}  // namespace smart_tests
