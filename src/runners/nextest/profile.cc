#include <map>

#include "base/error.h"
#include "base/text.h"
#include "runners/listing.h"
#include "runners/selectors.h"

namespace smart_tests {
namespace {

TestPath parse(std::string_view line, SubsetContext& /*context*/) {
  const auto binary = before_first(line, " ");
  return TestPath().add("class", binary).add("testcase", trim(line.substr(binary.size())));
}

// Reads the output of `cargo nextest list`. Each line is "BINARY TEST". Older versions, and output to a terminal, have
// a line "BINARY:" with its tests indented below.
Listing list(SubsetContext& context) {
  Listing listing;
  const std::string text = read_piped_list(context);
  std::string binary;
  for (const auto line : lines_of(text)) {
    if (trim(line).empty() || line.ends_with("(skipped)") || line.ends_with("(no tests)")) continue;
    if (line.ends_with(':')) {
      binary = line.substr(0, line.size() - 1);
    } else {
      listing.candidates.push_back(
          parse(line.starts_with(' ') ? binary + std::string(line) : std::string(line), context));
    }
  }
  return listing;
}

std::string escaped(const std::string& name) {
  return replace_all(replace_all(replace_all(name, "\\", "\\\\"), ")", "\\)"), ",", "\\,");
}

std::string format(Tests tests, Use use, SubsetContext& /*context*/) {
  std::map<std::string, std::vector<std::string>> binaries;
  for (const auto& test : tests)
    binaries[test.name_of("class")].push_back("test(=" + escaped(test.name_of("testcase")) + ")");
  std::vector<std::string> parts;
  parts.reserve(binaries.size());
  for (const auto& [binary, names] : binaries)
    parts.push_back(fmt::format("(binary_id(={})&({}))", escaped(binary), join(names, "|")));
  const std::string filter = parts.empty() ? "none()" : join(parts, "|");
  return use == Use::run ? filter : "!(" + filter + ")";
}

}  // namespace

Profile nextest_profile() {
  return {.name = "nextest",
          .help = "Rust tests, from `cargo nextest list`, for -E",
          .depth = 2,
          .list = list,
          .parse = parse,
          .can_select = made_of({"class", "testcase"}),
          .format = format,
          .identify = [](ReportedCase& reported, RecordContext& /*context*/) {
            reported.result.path.add("class", reported.class_name).add("testcase", reported.name);
          }};
}

}  // namespace smart_tests
