#pragma once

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
#include "profiles_registry.h"
#include "reports/report_reader.h"

namespace smart_tests {

class TitleIndex;
using Tests = std::span<const TestPath>;

struct SubsetContext {
  const Arguments& arguments;
  Spelling& spelling;
  std::vector<std::string> inputs;     // The files, folders or roots to list from.
  std::optional<std::string> listing;  // In place of standard input.
  StringMap<std::string> as_given;     // By test path: what a profile knows from listing it, and needs to print it.
  std::shared_ptr<const Plan> plan;    // Once there is an answer.
};

struct Listing {
  std::vector<TestPath> candidates;
  std::vector<TestPath> unloadable;  // Those of them that the runner failed to list, and that must run to show why.
  std::optional<PatternTable> tags;  // If the runner tells them.
  std::vector<Dependency> dependencies;
  bool by_runner = false;  // The runner itself named the candidates, so each must have a result.
};

struct RecordContext {
  const Arguments& arguments;
  Spelling& spelling;
  FileFinder& files;
  TitleIndex& titles;
  Tests candidates;  // Both are sorted, and may be empty.
  Tests handed;      // Those of them that the session's runners were given.
  std::string report;
};

struct ReportFile {
  std::string path;
  bool current = false;  // It is this build's, however old the file is.
};

// What the runner will do with a list of tests.
enum class Use : std::uint8_t { run, exclude };

// What goes to standard output, and to the --rest file.
struct Selectors {
  Tests printed;
  Tests rest;
  Use use = Use::run;  // Of `printed`.
};

// One test runner: candidates in, selectors out, and a report's case to a test path. Each file in profiles/ makes one.
struct Profile {
  std::string name;
  std::string help;
  std::size_t depth = 0;       // Its altitude; 0 if that is up to the user.
  bool selects_files = false;  // It can be given a bare file.
  std::string input;           // What `subset` takes as arguments, for the help; empty for none.
  std::vector<OptionSpec> subset_options;
  std::vector<OptionSpec> record_options;

  std::function<Listing(SubsetContext&)> list;
  // One test, or a group of them, as the runner names it: a line of a --same-bin file.
  std::function<TestPath(std::string_view, SubsetContext&)> parse;
  // Whether it can select a test that was recorded, perhaps through another profile.
  std::function<bool(const TestPath&)> can_select;
  // With no final newline. For no tests: what makes the runner run, or exclude, nothing; "" if it has no such thing.
  std::function<std::string(Tests, Use, SubsetContext&)> format;
  // Optional. True if it has delivered the selectors itself, in place of standard output.
  std::function<bool(const Selectors&, SubsetContext&)> deliver;
  // Sets the path of `reported.result`, and perhaps its source and variant.
  std::function<void(ReportedCase& reported, RecordContext&)> identify;
  // Optional. The reports below a folder, for a runner that has its own layout.
  std::function<std::vector<ReportFile>(const std::string& folder, RecordContext&)> find_reports;
};

const std::vector<Profile>& all_profiles();
const Profile& profile_named(std::string_view name);

// A `can_select` for tests that consist of exactly these components.
std::function<bool(const TestPath&)> made_of(std::vector<std::string> types);

}  // namespace smart_tests
