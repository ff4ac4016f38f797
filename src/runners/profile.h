#pragma once

// A profile holds what `subset` and `record tests` know about one test runner. To add a runner, write
// runners/NAME/profile.cc with a function `Profile NAME_profile()`, which the build finds by the folder's name. It must
// set `name`, `help`, `depth`, `list`, `parse`, `can_select`, `format` and `identify`.
//
// file_profiles.h and jvm/profiles.h have ready-made bases, and listing.h, selectors.h and identity.h have helpers. For
// `run` to start the runner, add a driver too (see driver.h).

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/arguments.h"
#include "checkout/spelling.h"
#include "domain/file_finder.h"
#include "domain/plan.h"
#include "domain/rules.h"
#include "profile_registry.h"
#include "reports/report_reader.h"
#include "runners/session_candidates.h"

namespace smart_tests {

class TitleIndex;
using Tests = std::span<const TestPath>;

// What a profile is given when it lists or prints tests.
struct SubsetContext {
  const Arguments& arguments;
  Spelling& spelling;
  std::vector<std::string> inputs;     // The files, folders or roots to list from.
  std::optional<std::string> listing;  // If set, this text is read in place of standard input.
  // What a profile noted about a test while listing it, and needs in order to print it. The key is the test's path.
  StringMap<std::string> as_given;
  std::shared_ptr<const Plan> plan;  // Set once there is an answer. It may hold only the tests that are printed.
  // All the candidates, if this command has listed them or the profile sets `needs_other_tests`.
  std::vector<TestPath> candidates;
};

// The candidates of a suite, and what else the runner's list says about them.
struct Listing {
  std::vector<TestPath> candidates;
  std::vector<TestPath> unloadable;  // The candidates that the runner failed to load. They must run, to show why.
  std::optional<PatternTable> tags;  // The tests' tags, if the runner lists them.
  std::vector<Dependency> dependencies;
  bool by_runner = false;  // The runner itself named the candidates, so each must have a result.
};

// What a profile is given when it identifies the cases of a report.
struct RecordContext {
  const Arguments& arguments;
  Spelling& spelling;
  FileFinder& files;
  TitleIndex& titles;
  SessionCandidates& candidates;
  std::string report;
};

struct ReportFile {
  std::string path;
  bool current = false;  // The report belongs to this build, however old the file is.
};

// What the runner will do with a list of tests.
enum class Use : std::uint8_t { run, exclude };

// What goes to standard output, and to the --rest file.
struct Selectors {
  Tests printed;
  Tests rest;
  Use use = Use::run;  // What the runner will do with `printed`.
};

// Describes one test runner: how to read its list of tests, how to print tests as its arguments, and how to turn a case
// in its reports into a test path.
struct Profile {
  std::string name;
  std::string help;
  std::size_t depth = 0;  // The granularity, as the number of components in a test's path. 0 leaves it to the user.
  bool selects_files = false;  // The runner accepts a whole file as a test.
  std::string input;           // The help's name for the arguments of `subset`. Empty if it takes none.
  std::vector<OptionSpec> subset_options;
  std::vector<OptionSpec> record_options;

  // Reads the candidates from standard input or from the context's `inputs`.
  std::function<Listing(SubsetContext&)> list;
  // Parses the runner's name for one test or a group of tests, such as a line of a --same-bin file.
  std::function<TestPath(std::string_view, SubsetContext&)> parse;
  // Whether the runner can select this test, which may have been recorded through another profile.
  std::function<bool(const TestPath&)> can_select;
  // Returns the text that names these tests to the runner, with no final newline. For no tests it returns what makes
  // the runner run nothing, or exclude nothing, or "" if the runner has no such argument.
  std::function<std::string(Tests, Use, SubsetContext&)> format;
  // Optional. Writes the selectors somewhere other than standard output, and returns true if it has done so.
  std::function<bool(const Selectors&, SubsetContext&)> deliver;
  // Sets the path of `reported.result`, and perhaps its source and variant.
  std::function<void(ReportedCase& reported, RecordContext&)> identify;
  // Optional. Finds the reports below a folder, for a runner that has its own layout.
  std::function<std::vector<ReportFile>(const std::string& folder, RecordContext&)> find_reports;
  // Set this if `format` must know the other candidates, to print names that do not match them too.
  bool needs_other_tests = false;
};

const std::vector<Profile>& all_profiles();
const Profile& profile_named(std::string_view name);

// A `can_select` for tests that consist of exactly these components.
std::function<bool(const TestPath&)> made_of(std::vector<std::string> types);

}  // namespace smart_tests
