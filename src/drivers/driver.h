#pragma once

#include <csignal>

#include "base/error.h"
#include "checkout/settings.h"
#include "runners/profile.h"
#include "runners_registry.h"
#include "system/scratch_folder.h"
#include "verdict/quarantine.h"

namespace smart_tests {

using Words = std::vector<std::string>;

// A driver's `list` throws this if it cannot work the command at all, because the runner is too old or the command
// hides it. The command then runs exactly as it was given.
class UnsupportedCommand : public Error {
 public:
  using Error::Error;
};

// Throws UnsupportedCommand if `found` is an earlier version than `oldest`. A version that is not known ("") passes.
void require_version(std::string_view runner, const std::string& found, const std::string& oldest);

// The user's command, which runs the whole suite.
struct Job {
  Words command;
  const Profile& profile;
  SubsetContext& names;
  ScratchFolder& scratch;
  Quarantine quarantine;
  bool has_retries = false;
  bool must_execute = false;      // In a retry or a repeat, where a result from the runner's cache would prove nothing.
  bool lifted_threshold = false;  // Of coverage, which a part of the tests cannot meet.
  // The runner itself has found no tests, as with --changed. It must still pass, which it does only if it is told to.
  bool has_chosen_no_tests = false;
  Words variables;            // NAME=VALUE, for every call of the command, listings included.
  std::string configuration;  // As the runner shows it, once a driver has asked.
  // For a runner that selects files and can expect a failure: the runner's own id of each case that it has listed.
  std::map<TestPath, std::string> listed_cases;

  // Throws Error, with the program's last words, if it fails.
  std::string output_of(const Words& program, const Words& more_variables = {}) const;
  // The candidates in what `subset` would read.
  Listing listed(std::string text);
  // The candidates in a file that a plugin has written, with the name of a test file on each line.
  Listing listed_files(const std::string& path);
  [[nodiscard]] std::string absolute_file(const TestPath& test) const;
  // The files of these tests, one on each line.
  [[nodiscard]] std::string absolute_files(Tests tests) const;
  // Notes that the driver turns the coverage threshold off, and tells the user.
  void lift_threshold();
  // A quarantine or a retry may make up for a failure of these tests, and then other causes of a bad exit code count.
  [[nodiscard]] bool may_excuse(Tests tests) const;
};

// Both are sorted. If there are no `others`, the command runs whatever it would, so nothing is lost to a listing that
// failed or missed something.
struct TestsToRun {
  Tests tests;
  Tests others;
  bool is_quarantine = false;  // These tests are called apart from the rest, which a call after this one runs.
};

struct Call {
  Words command;
  Words variables;
  Words reports;  // Files or globs. Only those that the call writes are read.
  // Optional. Standard output is the first report, and this gives what a person should see of each line.
  std::string (*echo)(std::string_view line) = nullptr;
  // Optional, with `echo`. Standard output is then no report, but this makes one of what the runner's own lacks, or "".
  std::string (*recover)(std::string_view output, bool has_report) = nullptr;
};

// How a driver keeps a quarantined failure from hiding another cause of the runner's exit code, such as a threshold or
// a leak check, and from stopping a runner that fails fast.
enum class Isolation : std::uint8_t {
  own_call,          // Quarantined tests run first, in a call of their own.
  expected_failure,  // A plugin keeps their failures out of the exit code.
  none,              // The runner's report names its other causes, unless `doubt` knows of one.
};

// How `run` works one runner. Each file in runners/ makes one.
struct Driver {
  std::string name;  // Of its profile.
  std::function<Listing(Job&)> list;
  std::function<std::vector<Call>(Job&, const TestsToRun&)> calls;
  int stop_signal = SIGTERM;
  std::optional<int> failure_code;  // If the runner tells failed tests from other trouble.
  std::size_t retry_depth = 0;      // If a retry takes in all tests that share so much of a failed one's path.
  Words sharding;  // The runner's own options and variables for it, which would divide the subset again.
  Isolation isolation = Isolation::own_call;
  bool fails_only_for_tests = false;  // It checks nothing besides them, so `failure_code` can have no second cause.
  // Optional. What else may have failed the command, or "". It is asked after quarantined failures.
  std::string (*doubt)(Job&) = nullptr;
  // Optional. The command goes on after the tests, perhaps to publish, which a failed test must prevent.
  bool (*goes_on)(const Job&) = nullptr;
  // Optional. It is called after each call has ended, to merge files that the next call would overwrite.
  void (*after_call)(const Job&) = nullptr;
  bool lists_exactly = true;  // The runner itself lists the tests, so each of them must have a result.
  // Optional. The runner has filters that the listing does not know of, so a listed test may rightly not run.
  bool (*has_own_filters)(const Job&) = nullptr;
  bool gets_results = true;  // If it does not, the runner's exit code is all that `run` can go by.
};

// The template if there is one, or if the command has placeholders; else the built-in driver. Throws Error if neither.
Driver driver_for(const Profile& profile, const Words& command, const RunTemplate& settings);
Driver template_driver(const RunTemplate& settings);
// Runs the command as it was given, and reads only the reports that the settings name.
Driver plain_driver(const RunTemplate& settings);

}  // namespace smart_tests
