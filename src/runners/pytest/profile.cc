#include <re2/re2.h>

#include <set>

#include "base/sorted.h"
#include "base/text.h"
#include "checkout/repositories.h"
#include "domain/file_names.h"
#include "domain/runner_names.h"
#include "reports/json_fields.h"
#include "runners/identity.h"
#include "runners/listing.h"
#include "runners/selectors.h"
#include "system/files.h"
#include "system/process.h"

namespace smart_tests {
namespace {

// pytest lists files relative to its rootdir: the current folder, one above it, or the one of the paths that it was
// given.
std::string file_of(std::string_view name, SubsetContext& context) {
  Spelling& spelling = context.spelling;
  if (is_absolute_path(normal_path(name))) return spelling.stored_candidate(name);
  std::vector<std::string> starts;
  starts.reserve(context.inputs.size());
  for (const auto& path : context.inputs) starts.push_back(spelling.stored(before_first(path, "::")));
  starts.push_back(spelling.folder());
  for (std::string_view folder : starts) {
    for (bool more = true; more; folder = folder_of(folder)) {
      std::string file = normal_path(path_in(folder, name));
      if (is_file(spelling.workspace().absolute(file))) return file;
      more = !folder.empty();
    }
  }
  return spelling.find(name).value_or(spelling.stored(name));
}

TestPath parse(std::string_view id, SubsetContext& context) {
  const std::string file = file_of(before_first(id, "::"), context);
  TestPath path = pytest_path(file, id);
  const std::string name = path.name_of("testcase");
  if (!name.starts_with("Test") || name.contains('[')) return path;
  return TestPath::of_file(file).add("class", path.name_of("class") + "." + name);  // A whole class.
}

std::string collect(const std::vector<std::string>& paths) {
  std::vector<std::string> command{"pytest", "--collect-only", "--verbosity=-1"};
  append(command, paths);
  auto result = run_process(std::move(command));
  // Exit code 2 means a collection error, which the listing names, and 5 means that there are no tests.
  if (result.exit_code != 0 && result.exit_code != 2 && result.exit_code != 5) {
    throw Error("pytest --collect-only failed: {}", before_first(trim(result.errors + result.output), "\n"));
  }
  return std::move(result.output);
}

Listing list(SubsetContext& context) {
  static const RE2 k_not_ids(R"(.*\.py: [0-9]+|=+ test session starts =+|<(Module|Dir|Package) .*)");
  static const RE2 k_summary(R"([=!_-]{3,} .*|(no tests|[0-9]+(/[0-9]+)? tests?) (collected|ran).*)");
  static const RE2 k_error(R"(ERROR (.+?\.py)(?:::\S+)?(?: - .*)?|_+ ERROR collecting (.+?\.py) _+)");
  const auto& paths = context.inputs;
  Listing listing;
  StringMap<std::string> files;
  const auto stored = [&](std::string_view name) {
    const auto [entry, added] = files.try_emplace(std::string(name));
    return added ? entry->second = file_of(name, context) : entry->second;
  };
  bool past_ids = false;
  for_each_line(paths.empty() ? read_piped_list(context) : collect(paths),
                paths.empty() ? "standard input" : "pytest's listing", [&](std::string_view line) {
                  const re2::StringPiece text(std::to_address(line.begin()), line.size());
                  if (!past_ids && RE2::FullMatch(text, k_not_ids))
                    throw Error("expected the ids that `pytest --collect-only -q` prints; try --verbosity=-1 for -q");
                  past_ids = past_ids || RE2::FullMatch(text, k_summary);
                  std::string in_summary;
                  std::string in_heading;
                  if (past_ids && RE2::FullMatch(text, k_error, &in_summary, &in_heading)) {
                    listing.unloadable.push_back(TestPath::of_file(stored(in_summary + in_heading)));
                  } else if (!past_ids && (line.contains("::") || line.ends_with(".py"))) {
                    listing.candidates.push_back(pytest_path(stored(before_first(line, "::")), line));
                  }
                });
  append(listing.candidates, listing.unloadable);
  return listing;
}

std::string node_id(const TestPath& test, const SubsetContext& context) {
  const std::string file = test.file();
  const std::string classes = test.name_of("class");
  const std::string name = test.name_of("testcase");
  std::string id = file_argument(test, context);
  id += replace_all(classes.substr(std::min(classes.size(), module_name(file).size())), ".", "::");
  return name.empty() ? id : id + "::" + name;
}

// Whether the test's parameter looks made up at run time: a UUID, an address, a time, or a temporary file.
bool has_generated_parameter(const TestPath& test) {
  static const RE2 k_generated(
      R"(\[.*([0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}|0x[0-9a-f]{8}|\d{10}|\d\d:\d\d:\d\d\.\d{3}|/tmp/))");
  return test.text().ends_with(']') && RE2::PartialMatch(test.text(), k_generated);
}

std::string format(Tests tests, Use use, SubsetContext& context) {
  // A filter that matches nothing would make pytest exit with 5.
  if (tests.empty() && use == Use::run) return "--collect-only";
  // A new test with a generated parameter is named without the parameter. The process that runs the tests will generate
  // another value, and pytest refuses an id that it does not have.
  std::set<TestPath> changing;
  for (const auto& test : context.plan&& use == Use::run ? context.plan->tests : std::span<const RankedTest>()) {
    if (!test.has_results && has_generated_parameter(test.path)) changing.insert(test.path);
  }
  return one_per_line(tests, [&](const TestPath& test) {
    return node_id(changing.contains(test) ? TestPath::from_canonical(test.stable_part()) : test, context);
  });
}

void identify(ReportedCase& reported, RecordContext& context) {
  reported.result.path = path_by_file(reported, context);
  // pytest counts lines from 0, so 1 is added to the line number.
  if (reported.result.data.empty()) return;
  Json data = parse_json(reported.result.data.value());
  if (!field(data, "lineNumber").is_number_integer()) return;
  data["lineNumber"] = data["lineNumber"].get<std::int64_t>() + 1;
  reported.result.data = json_text(data);
}

}  // namespace

Profile pytest_profile() {
  return {.name = "pytest",
          .help = "Single pytest cases, from `pytest --collect-only -q` or collected from the paths given",
          .depth = 3,
          .selects_files = true,
          .input = "PATH...",
          .list = list,
          .parse = parse,
          .can_select = [](const TestPath& test) { return !test.file().empty(); },
          .format = format,
          .identify = identify};
}

}  // namespace smart_tests
