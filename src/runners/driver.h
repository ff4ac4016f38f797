#pragma once

// The interface between `smart-tests run` and a test runner. A driver lists the tests of the user's command, and turns
// a choice among them into calls of that command. It must change nothing else about what the command does.
//
// To give a runner a driver, write runners/NAME/driver.cc beside its profile (see profile.h). The file defines `Driver
// NAME_driver()`, which sets at least `name`, `list` and `calls`. The build finds the file, and embeds any plugin in
// the same folder (see plugins.h).

#include <csignal>
#include <memory>

#include "base/error.h"
#include "checkout/settings.h"
#include "driver_registry.h"
#include "runners/profile.h"
#include "runners/waiting_runner.h"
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

struct Call;

// The user's command, which runs the whole suite, and what a driver needs to know about this run of it.
struct Job {
  Words command;
  const Profile& profile;
  SubsetContext& names;
  ScratchFolder& scratch;
  Quarantine quarantine;
  bool has_retries = false;
  bool fails_fast = false;     // The runner is to stop at the first failure that no quarantine excuses.
  bool may_leave_out = false;  // There is a goal, a strategy or a bin. Otherwise every test runs.
  bool has_queue = false;
  bool only_lists = false;    // No test is to run, as under --dry-run.
  int stop_signal = SIGTERM;  // The driver's.
  // The folder whose code a tracer is to follow, or "" if the next call is not to be traced. See trace_log.h. It is set
  // before the listing if this may become a traced run, so a waiting runner must heed its value at the time of its
  // task.
  std::string trace_root;
  // Set in a retry or a repeat, where a result from the runner's cache would prove nothing.
  bool must_execute = false;
  // The driver has turned off a coverage threshold, which a part of the tests cannot meet.
  bool lifted_threshold = false;
  // The runner itself has found no tests, as with --changed. The command still runs, and its exit code says whether
  // that is allowed.
  bool has_chosen_no_tests = false;
  Words variables;            // NAME=VALUE, for every call of the command, listings included.
  std::string configuration;  // The runner's configuration as it prints it, kept so that a driver asks only once.
  // The runner's own id of each listed case. RSpec's driver selects whole files, but needs these to quarantine one
  // case.
  std::map<TestPath, std::string> listed_cases;

  std::vector<FilePart> parts;   // The files of which the next calls take only some cases.
  std::vector<TestPath> queued;  // Sorted. Under --queue, every test that any batch may have.

  std::vector<TestPath> remembered;  // The candidates that come from a driver's notes, and not from the runner.

  // The runner that `start_and_list` has started. The first call is not started, but goes to this runner.
  std::unique_ptr<WaitingRunner> waiting;
  // A driver may keep notes in the store from one run of a command to the next. `recall` gives "" if there are none.
  // Other checkouts and other versions of smart-tests share the notes, so they must say what they depend on.
  std::function<std::string()> recall;
  std::function<void(const std::string&)> remember;

  // The folder for the next call's plugin. See waiting_runner.h.
  [[nodiscard]] std::string next_call_folder() const;
  // Makes the call's runner the `waiting` one.
  void start(const Call& call);
  // Starts the runner for the first call, and returns the listing that its plugin writes. If there is none, the runner
  // has ended, and that counts as the first call unless the driver resets `waiting`.
  std::optional<std::string> start_and_list(const Call& call);
  // The same, but the runner ends after its listing, and nothing of it is shown. Throws Error if it writes none.
  std::string list_only(const Call& call) const;
  // Runs a program and returns its standard output. Throws Error, with the last line that it printed, if it fails.
  std::string output_of(const Words& program, const Words& more_variables = {}) const;
  // Parses a listing in the form that `subset` reads for this profile.
  Listing listed(std::string text);
  [[nodiscard]] std::string absolute_file(const TestPath& test) const;
  // Notes that the driver turns the coverage threshold off, and tells the user.
  void lift_threshold();
  // Whether a quarantine or a retry may make up for a failure of these tests. If so, the driver has to tell failed
  // tests from other causes of a bad exit code, so that those are not excused too.
  [[nodiscard]] bool may_excuse(Tests tests) const;
};

// The tests that a driver is to run, and the listed ones that it is to leave out. Both are sorted. If there are no
// `others`, the command runs unfiltered, so no test is lost to a listing that failed or missed it.
struct TestsToRun {
  Tests tests;
  Tests others;
  bool is_quarantine = false;  // These are quarantined tests in a call of their own. A later call runs the rest.
  // Under --fail-fast, the `tests` by file, class or package, with the likeliest of those to fail first. Else empty.
  Tests order;
};

// One start of the runner, and where its results are found.
struct Call {
  Words command;
  Words variables;
  Words reports;  // Files or globs. Only those that the call writes are read.
  // For a plugin that follows waiting_runner.h: its folder, from `Job::next_call_folder`, and its task.
  std::string folder;
  std::string task;
  bool may_stay = false;  // The runner may stay for a further task.
  // Optional. If it is set, standard output is saved as the first report, and this turns each line into what the user
  // sees.
  std::string (*echo)(std::string_view line) = nullptr;
  // Optional, with `echo`. The saved output is then no report itself. This function makes a report from it of what the
  // runner's own report lacks, as after a crash, or returns "" if nothing is lacking.
  std::string (*recover)(std::string_view output, bool has_report) = nullptr;
};

// How a driver keeps a quarantined failure from hiding another cause of the runner's exit code, such as a threshold or
// a leak check, and from stopping a runner that fails fast.
enum class Isolation : std::uint8_t {
  own_call,          // Quarantined tests run first, in a call of their own.
  expected_failure,  // A plugin keeps their failures out of the exit code.
  none,              // The runner's report names its other causes, unless `doubt` knows of one.
};

// How `run` drives one runner. Each runners/NAME/driver.cc defines one.
struct Driver {
  std::string name;  // The name of its profile.
  // Lists the tests that the job's command would run.
  std::function<Listing(Job&)> list;
  // Returns the calls that run the chosen tests, in order.
  std::function<std::vector<Call>(Job&, const TestsToRun&)> calls;
  int stop_signal = SIGTERM;
  std::optional<int> failure_code;  // The exit code for failed tests, if the runner uses others for other trouble.
  // If it is not 0, a retry also runs all tests whose paths share this many components with a failed test's.
  std::size_t retry_depth = 0;
  // Left to its own order, the runner may go back and forth between files, so an early stop can cut any of them short.
  bool interleaves_files = false;
  // The runner's own options and variables for sharding. They are refused, since they would divide the subset again.
  Words sharding;
  Isolation isolation = Isolation::own_call;
  // The runner checks nothing but the tests, so `failure_code` cannot have a second cause.
  bool fails_only_for_tests = false;
  // Optional. Names what else may have failed the command besides its tests, or returns "". It is asked before a
  // quarantine or a retry makes up for a bad exit code.
  std::string (*doubt)(Job&) = nullptr;
  // Optional. Whether the command does more after the tests, such as publishing, which a failed test must prevent.
  bool (*goes_on)(const Job&) = nullptr;
  // Optional. It is called after each call has ended, to merge files that the next call would overwrite.
  void (*after_call)(const Job&) = nullptr;
  // Optional, for a runner that cannot follow `TestsToRun::order`. Whether --fail-fast may run the likeliest tests in a
  // call before the others. That must not cost the user a report or a check that needs all tests in one call.
  bool (*can_run_in_parts)(Job&) = nullptr;
  bool takes_parts = false;   // Its calls follow `Job::parts`.
  bool can_trace = false;     // Its calls write the logs of trace_log.h if the job asks for them.
  bool lists_exactly = true;  // The runner itself lists the tests, so each of them must have a result.
  // Optional. Whether the build has filters that the listing does not know, so that a listed test may rightly not run.
  bool (*has_own_filters)(const Job&) = nullptr;
  bool gets_results = true;  // If false, no report is read, and `run` goes by the exit code alone.
};

// Returns the template driver if the command has placeholders, and else the profile's built-in driver. Throws Error if
// the profile has none.
Driver driver_for(const Profile& profile, const Words& command, const RunTemplate& settings);
Driver template_driver(const RunTemplate& settings);
// Runs the command as it was given, and reads only the reports that the settings name.
Driver plain_driver(const RunTemplate& settings);

}  // namespace smart_tests
