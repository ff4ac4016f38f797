#pragma once

// All that prediction knows of a suite. It is a pure function of the suite's builds in their order (see learning.h),
// so the store can keep it ready, and can always make it again.

#include <array>
#include <bit>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/rare.h"
#include "base/words.h"
#include "domain/path_index.h"
#include "domain/run.h"
#include "domain/tags.h"
#include "predict/forest.h"

namespace smart_tests {

// Raise this whenever the way of learning changes. Stored histories are then learned again, except those that stand for
// pruned builds. Such a history keeps the fields that it has, and a newly added field starts from its default.
constexpr std::int64_t k_history_version = 2;

using TestIndex = std::uint32_t;
using FlavorIndex = std::uint32_t;

// The latest durations of a test, oldest first.
struct RecentDurations {
  std::array<std::uint32_t, 5> latest{};  // Microseconds if below 2^31, and otherwise 2^31 plus the milliseconds.
  std::uint8_t count = 0;
  bool are_of_passes = false;  // False until there is a typical time, which for a test is that of a pass.
};
DESCRIBE_FIELDS(RecentDurations, latest, count, are_of_passes);

// The record of one test in one flavor.
struct FlavorStats {
  FlavorIndex flavor = 0;
  std::uint32_t runs = 0;
  std::uint64_t recent_failures = 0;  // Bit n: it failed n runs before its latest in this flavor.
  RecentDurations durations;
  std::uint64_t in_full_runs = 0;  // Bit n: it was in the flavor's full run n before the latest.
  std::uint64_t last_line = 0;     // The hash of the branch that reported the test since the latest full run, or 0.
};
DESCRIBE_FIELDS(FlavorStats, flavor, runs, recent_failures, durations, in_full_runs, last_line);

struct TestStats {
  TestPath path;
  TestPath source;                // The file that defines it, where the path names none.
  std::uint32_t runs = 0;         // Skips are not runs.
  std::uint32_t first_build = 0;  // Builds count from 0.
  std::uint32_t last_build = 0;
  std::uint32_t failures = 0;
  std::uint32_t flakes = 0;
  std::uint32_t older_failure = 0;    // The number of the last failed run that is too old for `recent_failures`, or 0.
  bool red = false;                   // It failed in its latest build.
  bool skipped = false;               // It was skipped in its latest report.
  std::uint64_t recent_failures = 0;  // Bit n: it failed n runs before its latest.
  std::int64_t failed_at = 0;         // The position of the latest build that it failed in.
  Rare<Tags> tags;                    // The tags that its reports gave it.
  std::vector<FlavorStats> flavors;   // Empty for a candidate that was run and turned out to hold no tests.

  [[nodiscard]] bool has_results() const { return !flavors.empty(); }
  [[nodiscard]] std::optional<std::uint32_t> runs_since_failure() const;
  [[nodiscard]] const FlavorStats* in(std::optional<FlavorIndex> flavor) const;
};
DESCRIBE_FIELDS(TestStats, path, source, runs, first_build, last_build, failures, flakes, recent_failures,
                older_failure, failed_at, red, skipped, tags, flavors);

struct FullRun {
  std::string build;  // The build's identity.
  std::string line;
  std::vector<std::string> commits;
  std::int64_t position = 0;
  std::uint32_t number = 0;  // The build's number in the history.
};
DESCRIBE_FIELDS(FullRun, build, line, commits, position, number);

// The tests whose last run on a branch failed. Throughout the history, a *line* is a branch.
struct BranchFailures {
  std::string line;
  std::vector<TestIndex> tests;  // Sorted.
};
DESCRIBE_FIELDS(BranchFailures, line, tests);

// What recent runs have shown of the runner. See RunnerSpeed.
struct RunnerStats {
  RecentDurations start;
  RecentDurations per_test;         // What a test costs beyond the duration that is reported for it.
  RecentDurations work_per_second;  // The parallelism, as the work that is done in a second on the clock.
  RecentDurations full_run;
  std::uint64_t tests_in_full_run = 0;  // In the latest of those.
};
DESCRIBE_FIELDS(RunnerStats, start, per_test, work_per_second, full_run, tests_in_full_run);

// The record of a load that several tests share.
struct LoadStats {
  TestPath group;
  FlavorIndex flavor = 0;
  RecentDurations durations;
};
DESCRIBE_FIELDS(LoadStats, group, flavor, durations);

struct FlavorHistory {
  std::string label;
  std::vector<FullRun> full_runs;  // Only the latest ones, oldest first.
  std::vector<BranchFailures> red_lines;
  std::uint32_t short_runs = 0;  // How many runs since the last full run lacked tests although no subset cut them.
  // Bit n: the run n before the latest was full, though no subset asked for that.
  std::uint64_t full_by_themselves = 0;
  std::uint64_t cut_runs = 0;  // Bit n: the run n before the latest ran only a subset.
  RunnerStats runner;

  [[nodiscard]] bool subsets_in_use() const { return std::popcount(cut_runs) >= 3; }
};
DESCRIBE_FIELDS(FlavorHistory, label, full_runs, red_lines, short_runs, full_by_themselves, cut_runs, runner);

// A failure that a later pass on the same code and flavor would turn into a flake.
struct OpenFailure {
  TestIndex test = 0;
  std::uint32_t run = 0;  // The run's number among the test's runs; 0 if the failure was not counted.
  std::uint32_t flavor_run = 0;
  std::vector<CaseId> cases;
};
DESCRIBE_FIELDS(OpenFailure, test, run, flavor_run, cases);

struct FailedRun {
  std::string code;
  std::vector<std::string> commits;  // Empty if the build had uncommitted edits.
  FlavorIndex flavor = 0;
  std::uint32_t build = 0;
  std::vector<OpenFailure> failures;
};
DESCRIBE_FIELDS(FailedRun, code, commits, flavor, build, failures);

// The score of a new failure in the ranking that earlier builds gave. `blind_score` is from a ranking that treats the
// change as unknown.
struct NewFailure {
  TestIndex test = 0;
  float score = 0;
  float blind_score = 0;
  bool is_unaffected = false;  // The traces had ruled the test out.
};
DESCRIBE_FIELDS(NewFailure, test, score, blind_score, is_unaffected);

// A full run with a new failure.
struct Break {
  std::uint32_t build = 0;
  FlavorIndex flavor = 0;
  std::vector<NewFailure> failures;
  bool change_known = false;
  bool batch = false;
  // Some of the changed files that are not source code. A run_all path would be among them.
  std::vector<std::string> other_files;
};
DESCRIBE_FIELDS(Break, build, flavor, failures, change_known, batch, other_files);

// The state of a test before a run: the first of these that holds. Suites differ in what each state predicts. In some a
// red test stays red, and in others the failure was usually a flake.
enum class TestState : std::uint8_t {
  red_here_and_last,
  red_here,
  red_last,
  edited,
  is_new,
  namesake,
  failed_lately,
  failed_before,
  skipped,
  clean
};
constexpr std::size_t k_standings = static_cast<std::size_t>(TestState::clean) + 1;

// A past run: its change, and what failed in it.
struct Episode {
  struct Failure {
    TestIndex test = 0;
    bool is_new = false;  // This change broke the test: the failure is neither repeated nor inherited.
    TestState standing{};
  };

  std::uint32_t build = 0;
  FlavorIndex flavor = 0;
  Term line = 0;
  std::vector<Term> terms;
  std::vector<Failure> failures;         // At most a few hundred are kept.
  std::uint32_t failure_count = 0;       // It also counts the failures that were not kept.
  std::vector<std::uint32_t> standings;  // For each TestState, how many of the tests that ran had it.
  std::vector<TestIndex> edited;
  std::vector<TestIndex> namesakes;
};
DESCRIBE_FIELDS(Episode::Failure, test, is_new, standing);
DESCRIBE_FIELDS(Episode, build, flavor, line, terms, failures, failure_count, standings, edited, namesakes);

// The training data from one run with a failure: samples of the tests that failed and passed, with the features that
// they had before the run.
struct TrainingRun {
  struct Example {
    FeatureRow row;
    float blame = 0;         // The test's share of the run's failures; 0 if it passed.
    float stands_for = 1;    // How many tests this sampled example represents.
    std::uint64_t test = 0;  // The hash of its path, if it failed.
  };

  std::uint32_t build = 0;
  FlavorIndex flavor = 0;
  std::vector<Example> examples;
};
DESCRIBE_FIELDS(TrainingRun::Example, row, blame, stands_for, test);
DESCRIBE_FIELDS(TrainingRun, build, flavor, examples);

// The trees that were fitted to this suite, on top of the prior.
struct ProjectModel {
  Forest forest;

  std::uint32_t runs_used = 0;
  std::vector<TrainingRun> training_runs;  // Only the latest ones.
  std::uint32_t runs_seen = 0;
  std::uint32_t runs_at_last_fit = 0;
  std::uint32_t fits_adopted = 0;
  std::uint32_t fits_rejected = 0;
};
DESCRIBE_FIELDS(ProjectModel, forest, runs_used, training_runs, runs_seen, runs_at_last_fit, fits_adopted,
                fits_rejected);

class History {
 public:
  std::uint32_t builds = 0;
  std::vector<FlavorHistory> flavors;
  std::vector<FailedRun> failed_runs;
  std::vector<Break> breaks;
  std::vector<Episode> episodes;
  std::vector<LoadStats> loads;
  ProjectModel model;

  static History unpacked(std::string_view bytes);
  // Unpacks only `flavors`, which is far quicker than unpacking everything.
  static std::vector<FlavorHistory> unpacked_flavors(std::string_view bytes);
  [[nodiscard]] std::string packed() const;

  [[nodiscard]] const std::vector<TestStats>& tests() const { return tests_; }
  TestStats& test(TestIndex index) { return tests_[index]; }
  [[nodiscard]] std::optional<TestIndex> index_of(const TestPath& path) const { return index_.find(path); }
  TestIndex add(TestStats stats);
  // Each test keeps its index, and so all that is known of it. No test may have one of the new paths.
  void rename(std::span<const std::pair<TestIndex, TestPath>> renames);

  // Also finds a test under the name that it had before `change` renamed its file.
  [[nodiscard]] std::optional<TestIndex> index_of(const TestPath& path, const Change& change) const;

  [[nodiscard]] std::optional<FlavorIndex> flavor_index(std::string_view label) const;
  FlavorIndex add_flavor(std::string_view label);

  // The tests whose last run on this branch and flavor failed, sorted.
  [[nodiscard]] std::span<const TestIndex> red_on(std::string_view line, std::string_view flavor) const;

 private:
  std::vector<TestStats> tests_;
  PathIndex index_;
};

}  // namespace smart_tests
