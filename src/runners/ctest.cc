#include <filesystem>
#include <nlohmann/json.hpp>

#include "base/text.h"
#include "domain/json.h"
#include "runners/common.h"
#include "system/console.h"
#include "system/files.h"

namespace smart_tests {
namespace {

// CTest cannot compile a regex of 64 KiB, and then runs nothing and exits with 0.
constexpr std::size_t k_largest_compiled = 60'000;
constexpr std::int64_t k_default_file_size = 61'440;
constexpr const char* k_no_test = "^$";

struct Regex {
  std::string text;
  std::size_t compiled_size = 0;
};

Regex exactly(const TestPath& test) {
  Regex regex{.text = "^", .compiled_size = 13};
  for (const char letter : test.name_of("testcase")) {
    const bool special = std::string_view("()[]{}?*+-|^$\\.&~# \t").contains(letter);
    if (special) regex.text += '\\';
    regex.text += letter;
    regex.compiled_size += special ? 9 : 1;
  }
  regex.text += '$';
  return regex;
}

std::vector<std::string> regexes_for(std::span<const TestPath> tests, std::size_t longest_text) {
  std::vector<std::string> regexes;
  std::size_t compiled_size = 0;
  for (const auto& test : tests) {
    const Regex next = exactly(test);
    compiled_size += next.compiled_size;
    if (regexes.empty() || compiled_size > k_largest_compiled ||
        regexes.back().size() + 1 + next.text.size() > longest_text) {
      regexes.push_back(next.text);
      compiled_size = next.compiled_size;
    } else {
      regexes.back().append("|").append(next.text);
    }
  }
  return regexes;
}

TestPath parse(std::string_view name, SubsetContext& /*context*/) {
  return TestPath().add("testcase", name);
}

Listing list(SubsetContext& context) {
  const auto& files = context.arguments.positionals;
  if (files.size() > 1) throw Error("`subset ctest` takes one file, not {}", files.size());
  const std::string text = files.empty() ? read_piped_list() : read_text(files[0]);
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
    return listing;
  });
}

std::string format(std::span<const TestPath> tests, Use use, SubsetContext& /*context*/) {
  const auto regexes = regexes_for(tests, std::string::npos);
  if (regexes.size() == 1) return regexes.front();
  if (regexes.empty()) return k_no_test;
  warn(
      fmt::format("{} are too many for one CTest regex, so it is replaced by one that lets every test run: use "
                  "--output-regex-files",
                  counted(tests.size(), "test")));
  return use == Use::run ? "." : k_no_test;
}

void write_regex_files(const std::string& stem, std::span<const TestPath> tests, std::size_t size) {
  std::size_t number = 0;
  for (const auto& regex : regexes_for(tests, size - 1)) write_file(stem + std::to_string(number++), regex + "\n");
  while (std::filesystem::remove(stem + std::to_string(number))) ++number;  // Left by a longer list.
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
          .can_select = [](const TestPath& test) { return test.depth() == 1 && !test.name_of("testcase").empty(); },
          .format = format,
          .deliver = deliver,
          .identify = [](ReportedCase& reported,
                         RecordContext& /*context*/) { reported.result.path.add("testcase", reported.name); }};
}

}  // namespace smart_tests
