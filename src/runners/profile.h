#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/arguments.h"
#include "checkout/spelling.h"
#include "reports/report_reader.h"

namespace smart_tests {

struct SubsetContext {
  const Arguments& arguments;
  Spelling& spelling;
  StringMap<std::string> as_given;  // By test path, for a profile that gives candidates back exactly as they came.
};

struct Listing {
  std::vector<TestPath> candidates;
  std::vector<TestPath> unloadable;  // Those of them that the runner failed to list, and that must run to show why.
};

struct RecordContext {
  Spelling& spelling;
  FileFinder& files;
  std::span<const TestPath> candidates;  // Sorted; may be empty.
};

// What the runner will do with a list of tests.
enum class Use : std::uint8_t { run, exclude };

// What goes to standard output, and to the --rest file.
struct Selectors {
  std::span<const TestPath> printed;
  std::span<const TestPath> rest;
  Use use = Use::run;  // Of `printed`.
};

// One test runner: candidates in, selectors out, and a report's case to a test path.
struct Profile {
  std::string name;
  std::string help;
  std::size_t depth = 0;       // Its altitude; 0 if that is up to the user.
  bool selects_files = false;  // It can be given a bare file.
  std::string input;           // What `subset` takes as arguments, for the help; empty for none.
  std::vector<OptionSpec> subset_options;
  std::vector<OptionSpec> record_options;

  Listing (*list)(SubsetContext&) = nullptr;

  // One test, or a group of them, as the runner names it: a line of a --same-bin file.
  TestPath (*parse)(std::string_view, SubsetContext&) = nullptr;

  // Whether it can select a test that was recorded, perhaps through another profile.
  bool (*can_select)(const TestPath&) = nullptr;

  // With no final newline. For no tests: what makes the runner run, or exclude, nothing; "" if it has no such thing.
  std::string (*format)(std::span<const TestPath>, Use, SubsetContext&) = nullptr;

  // Optional. True if it has delivered the selectors itself, in place of standard output.
  bool (*deliver)(const Selectors&, SubsetContext&) = nullptr;

  // Sets the path of `reported.result`, and perhaps its source.
  void (*identify)(ReportedCase& reported, RecordContext&) = nullptr;
};

const std::vector<Profile>& all_profiles();
const Profile& profile_named(std::string_view name);

// Each is defined in the file of its name.
Profile ctest_profile();
Profile file_profile();
Profile googletest_profile();
Profile pytest_profile();
Profile raw_profile();

}  // namespace smart_tests
