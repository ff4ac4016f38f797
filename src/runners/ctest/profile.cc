#include <filesystem>
#include <nlohmann/json.hpp>

#include "base/text.h"
#include "domain/json.h"
#include "runners/ctest/dependencies.h"
#include "runners/ctest/regexes.h"
#include "runners/listing.h"
#include "system/console.h"
#include "system/files.h"

namespace smart_tests {
namespace {

constexpr std::int64_t k_default_file_size = 61'440;
constexpr const char* k_no_test = "^$";

TestPath parse(std::string_view name, SubsetContext& /*context*/) {
  return TestPath().add("testcase", name);
}

Listing list(SubsetContext& context) {
  const auto& files = context.inputs;
  if (files.size() > 1) throw Error("`subset ctest` takes one file, not {}", files.size());
  const std::string text = files.empty() ? read_piped_list(context) : read_text(files[0]);
  return about(files.empty() ? "standard input" : files[0], [&] {
    const Json listed = parse_json(text);
    if (!listed.contains("tests") || !listed["tests"].is_array())
      throw Error("not the output of `ctest --show-only=json-v1`");
    Listing listing;
    for (const auto& test : listed["tests"]) {
      if (!test.contains("name") || !test["name"].is_string() || test["name"].get<std::string>().empty())
        throw Error("a test has no name");
      listing.candidates.push_back(parse(test["name"].get<std::string>(), context));
    }
    listing.dependencies = ctest_dependencies(listed["tests"]);
    return listing;
  });
}

std::string format(Tests tests, Use use, SubsetContext& /*context*/) {
  const auto regexes = ctest_regexes(tests, std::string::npos);
  if (regexes.size() == 1) return regexes.front();
  if (regexes.empty()) return k_no_test;
  warn(
      fmt::format("{} are too many for one CTest regex, so it is replaced by one that lets every test run: use "
                  "--output-regex-files",
                  counted(tests.size(), "test")));
  return use == Use::run ? "." : k_no_test;
}

void write_regex_files(const std::string& stem, Tests tests, std::size_t size) {
  std::size_t number = 0;
  for (const auto& regex : ctest_regexes(tests, size - 1)) write_file(stem + std::to_string(number++), regex + "\n");
  // Remove the files of an earlier, longer list.
  while (std::filesystem::remove(stem + std::to_string(number))) ++number;
}

bool deliver(const Selectors& selectors, SubsetContext& context) {
  const Arguments& arguments = context.arguments;
  if (!arguments.has("--output-regex-files")) return false;
  const std::string folder = arguments.value("--output-regex-files-dir").value_or(".");
  const auto size = arguments.parsed("--output-regex-files-size", parse_positive).value_or(k_default_file_size);
  write_regex_files(folder + "/subset_", selectors.printed, size);
  write_regex_files(folder + "/rest_", selectors.rest, size);
  return true;
}

}  // namespace

Profile ctest_profile() {
  return {.name = "ctest",
          .help = "CTest tests, from `ctest --show-only=json-v1`, for -R",
          .depth = 1,
          .input = "FILE",
          .subset_options = {{"--output-regex-files", "",
                              "Write subset_0, ... and rest_0, ..., one regex each, and print nothing"},
                             {"--output-regex-files-dir", "DIR", "Where to write them (.)"},
                             {"--output-regex-files-size", "BYTES", "The largest such file (61440)"}},
          .list = list,
          .parse = parse,
          .can_select = made_of({"testcase"}),
          .format = format,
          .deliver = deliver,
          .identify = [](ReportedCase& reported, RecordContext& /*context*/) {
            reported.result.path.add("testcase", reported.name);
          }};
}

}  // namespace smart_tests
