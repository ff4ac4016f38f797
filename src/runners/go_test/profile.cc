#include <re2/re2.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "base/error.h"
#include "base/sorted.h"
#include "base/text.h"
#include "domain/file_names.h"
#include "runners/listing.h"
#include "runners/selectors.h"
#include "runners/title_index.h"

namespace smart_tests {
namespace {

TestPath parse(std::string_view name, SubsetContext& /*context*/) {
  static const RE2 k_name(R"((.+)\.((?:Test|Example|Fuzz)[^./]*))");
  std::string package(name);
  std::string test;
  RE2::FullMatch(std::string(name), k_name, &package, &test);
  return TestPath().add("class", package).add("testcase", test);
}

// Reads the output of `go test -list`: the names of a package's tests, and then the line "ok  \tPACKAGE\t0.01s". Other
// lines are ignored, because a package may print anything as it starts.
Listing list(SubsetContext& context) {
  static const RE2 k_test(R"((Test|Example|Fuzz)[\pL\pN_]*)");
  static const RE2 k_package(R"((ok|FAIL)\s+(\S+)(?:\s.*)?)");
  Listing listing;
  std::vector<std::string> names;
  for_each_piped_line(context, [&](std::string_view text) {
    const std::string line(text);
    std::string verdict;
    std::string package;
    if (RE2::FullMatch(line, k_test)) names.push_back(line);
    if (!RE2::FullMatch(line, k_package, &verdict, &package)) return;
    if (verdict == "FAIL") listing.unloadable.push_back(TestPath().add("class", package));
    for (const auto& name : std::exchange(names, {}))
      listing.candidates.push_back(TestPath().add("class", package).add("testcase", name));
  });
  if (!names.empty()) throw Error("the list ends without the line that names the package of {}", names.front());
  append(listing.candidates, listing.unloadable);
  return listing;
}

std::string by_package(Tests tests) {
  std::map<std::string, std::vector<std::string>> packages;
  for (const auto& test : tests)
    packages[test.name_of("class")].push_back(test.depth() == 1 ? ".*" : test.name_of("testcase"));
  std::vector<std::string> lines;
  lines.reserve(packages.size());
  for (const auto& [package, names] : packages)
    lines.push_back(fmt::format("-run ^({})$ {}", join(names, "|"), package));
  return join(lines, "\n");
}

std::string format(Tests tests, Use use, SubsetContext& context) {
  if (context.arguments.has("--by-package")) return by_package(tests);
  // A regex applies to every package, so a name that one of them must run is not excluded.
  std::set<std::string> unwanted{""};
  for (const auto& other : use == Use::exclude ? others_than(tests, context) : std::vector<TestPath>())
    unwanted.insert(other.name_of("testcase"));
  std::vector<TestPath> named;
  std::ranges::copy_if(tests, std::back_inserter(named),
                       [&](const TestPath& test) { return !unwanted.contains(test.name_of("testcase")); });
  return named.empty() ? "^$"
                       : joined(named, "|", [](const TestPath& test) { return "^" + test.name_of("testcase") + "$"; });
}

// Finds a test's source file. Of the files that declare the test, it takes the one whose folder is most like the import
// path.
std::string source_of(std::string_view package, std::string_view test, RecordContext& context) {
  const auto files = context.titles.files_with(test);
  return files.empty() ? "" : std::ranges::max(files, {}, [&](const std::string& file) {
    const auto folder = folder_of(file);
    const auto shared =
        std::mismatch(folder.rbegin(), folder.rend(), package.rbegin(), package.rend()).first - folder.rbegin();
    return std::tuple(file.ends_with("_test.go"), shared, -std::ssize(folder));
  });
}

void identify(ReportedCase& reported, RecordContext& context) {
  // Version 1 of go-junit-report has the whole import path only in the suite's name. A package that fails outside its
  // tests is reported under a made-up test name, which is dropped here.
  const std::string& package = reported.suite.ends_with(reported.class_name) ? reported.suite : reported.class_name;
  const auto test =
      reported.name.starts_with('[') || reported.name == "TestMain" ? "" : before_first(reported.name, "/");
  reported.result.path.add("class", package).add("testcase", test);
  if (test.empty()) return;
  if (reported.name.contains('/')) reported.result.path.add("subtest", reported.name.substr(test.size() + 1));
  reported.result.source = source_of(package, test, context);
}

}  // namespace

Profile go_test_profile() {
  return {.name = "go-test",
          .help = "Go tests, from `go test -list . ./...`, for -run",
          .depth = 2,
          .subset_options = {{"--by-package", "",
                              "Print a line of arguments for each package, where names repeat among them"}},
          .list = list,
          .parse = parse,
          .can_select = [](const TestPath& test) { return test.depth() <= 2 && test.text().starts_with("class="); },
          .format = format,
          .identify = identify,
          .needs_other_tests = true};
}

}  // namespace smart_tests
