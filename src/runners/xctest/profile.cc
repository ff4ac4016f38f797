#include "base/error.h"
#include "base/text.h"
#include "runners/listing.h"
#include "runners/selectors.h"

namespace smart_tests {
namespace {

TestPath parse(std::string_view name, SubsetContext& /*context*/) {
  const auto target = before_first(name, "/");
  return TestPath().add("target", target).add("class", name.substr(std::min(name.size(), target.size() + 1)));
}

Listing list(SubsetContext& context) {
  Listing listing;
  for_each_piped_line(context, [&](std::string_view line) { listing.candidates.push_back(parse(line, context)); });
  return listing;
}

std::string format(Tests tests, Use use, SubsetContext& /*context*/) {
  return one_per_line(tests, [&](const TestPath& test) {
    return fmt::format("-{}-testing:{}{}{}", use == Use::run ? "only" : "skip", test.name_of("target"),
                       test.depth() > 1 ? "/" : "", test.name_of("class"));
  });
}

void identify(ReportedCase& reported, RecordContext& /*context*/) {
  const auto target = before_first(reported.class_name, ".");
  const std::string inner = reported.class_name.substr(std::min(reported.class_name.size(), target.size() + 1));
  // An Objective-C class comes without its target, which Xcode needs in order to select it.
  reported.result.path.add(inner.empty() ? "class" : "target", target)
      .add("class", replace_all(inner, ".", "/"))
      .add("testcase", reported.name);
  // xcpretty escapes its messages twice.
  for (const auto& [entity, letter] :
       {std::pair{"&quot;", "\""}, {"&lt;", "<"}, {"&gt;", ">"}, {"&#39;", "'"}, {"&amp;", "&"}})
    reported.result.errors = replace_all(reported.result.errors, entity, letter);
}

}  // namespace

Profile xctest_profile() {
  return {.name = "xctest",
          .help = "XCTest classes, from earlier sessions or TARGET/CLASS lines, for xcodebuild",
          .depth = 2,
          .list = list,
          .parse = parse,
          .can_select = [](const TestPath& test) { return test.text().starts_with("target="); },
          .format = format,
          .identify = identify};
}

}  // namespace smart_tests
