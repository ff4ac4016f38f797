#pragma once

#include <csignal>

#include "checkout/settings.h"
#include "runners/profile.h"
#include "runners_registry.h"
#include "system/scratch_folder.h"

namespace smart_tests {

using Words = std::vector<std::string>;

// The user's command, which runs the whole suite.
struct Job {
  Words command;
  const Profile& profile;
  SubsetContext& names;
  ScratchFolder& scratch;

  // Throws Error, with the program's last words, if it fails.
  static std::string output_of(const Words& program, Words variables = {});
  // The candidates in what `subset` would read.
  Listing listed(std::string text);
  [[nodiscard]] std::string absolute_file(const TestPath& test) const;
};

// Both are sorted. If there are no `others`, the command runs whatever it would, so nothing is lost to a listing that
// failed or missed something.
struct Share {
  Tests tests;
  Tests others;
};

struct Call {
  Words command;
  Words variables;
  Words reports;  // Files or globs. Only those that the call writes are read.
  // Optional. Standard output is the first report, and this gives what a person should see of each line.
  std::string (*echo)(std::string_view line) = nullptr;
};

// How `run` works one runner. Each file in runners/ makes one.
struct Driver {
  std::string name;  // Of its profile.
  std::function<Listing(Job&)> list;
  std::function<std::vector<Call>(Job&, const Share&)> calls;
  int stop_signal = SIGTERM;
  std::optional<int> failure_code;  // If the runner tells failed tests from other trouble.
  std::size_t retry_depth = 0;      // If a retry takes in all tests that share so much of a failed one's path.
  Words sharding;     // The runner's own options and variables for it, which would divide the subset again.
  Words later_goals;  // Those of a build tool that go on after the tests, and that a failed test cuts short.
  // Optional. The runner has filters that the listing does not know of, so a listed test may rightly not run.
  bool (*has_own_filters)(const Job&) = nullptr;
};

// The template if there is one, or if the command has placeholders; else the built-in driver. Throws Error if neither.
Driver driver_for(const Profile& profile, const Words& command, const RunTemplate& settings);
Driver template_driver(const RunTemplate& settings);

}  // namespace smart_tests
