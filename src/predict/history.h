#pragma once

// All that prediction knows of a suite. It is a pure function of the suite's builds in their order (see learning.h),
// so the store can keep it ready, and can always make it again.

#include <bit>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/hash_index.h"
#include "base/words.h"
#include "domain/run.h"
#include "domain/tags.h"
#include "predict/forest.h"

namespace smart_tests {

// Raise this whenever the fields below, or the way they are learned, change: stored copies are then made again.
constexpr std::int64_t k_history_version = 1;

using TestIndex = std::uint32_t;
using FlavorIndex = std::uint32_t;

// One test in one flavor.
struct FlavorStats {
  FlavorIndex flavor = 0;
  std::uint32_t runs = 0;
  std::uint64_t recent_failures = 0;  // As in TestStats.
  std::vector<Micros> durations;      // The latest few.
  bool timed_by_pass = false;
  std::uint64_t in_full_runs = 0;  // Bit n: it was in the flavor's full run n before the latest.
  std::uint64_t last_line = 0;     // Hash of the branch that reported it since the latest full run, or 0.

  static void fields(auto& self, auto& visit) {
    visit(self.flavor, self.runs, self.recent_failures, self.durations, self.timed_by_pass, self.in_full_runs,
          self.last_line);
  }
};

struct TestStats {
  TestPath path;
  std::string source;
  std::uint32_t runs = 0;         // Skips are not runs.
  std::uint32_t first_build = 0;  // Builds count from 0.
  std::uint32_t last_build = 0;
  std::uint32_t failures = 0;
  std::uint32_t flakes = 0;
  std::uint64_t recent_failures = 0;  // Bit n: it failed n runs before its latest.
  std::uint32_t older_failure = 0;    // The number of the last failed run that has left those bits, or 0.
  std::int64_t failed_at = 0;         // The position of the latest build that it failed in.
  bool red = false;                   // It failed in its latest build.
  bool skipped = false;               // At its latest report.
  Tags tags;                          // As its reports have them.
  std::vector<FlavorStats> flavors;   // Empty for a candidate that was run and turned out to hold no tests.

  [[nodiscard]] bool has_results() const { return !flavors.empty(); }
  [[nodiscard]] std::optional<std::uint32_t> runs_since_failure() const;
  [[nodiscard]] const FlavorStats* in(std::optional<FlavorIndex> flavor) const;

  static void fields(auto& self, auto& visit) {
    visit(self.path, self.source, self.runs, self.first_build, self.last_build, self.failures, self.flakes,
          self.recent_failures, self.older_failure, self.failed_at, self.red, self.skipped, self.tags, self.flavors);
  }
};

struct FullRun {
  std::string build;  // Its identity.
  std::string line;
  std::vector<std::string> commits;
  std::int64_t position = 0;
  std::uint32_t number = 0;  // Among the builds.

  static void fields(auto& self, auto& visit) {
    visit(self.build, self.line, self.commits, self.position, self.number);
  }
};

// The tests whose last run on a branch failed.
struct RedLine {
  std::string line;
  std::vector<TestIndex> tests;  // Sorted.

  static void fields(auto& self, auto& visit) { visit(self.line, self.tests); }
};

struct FlavorHistory {
  std::string label;
  std::vector<FullRun> full_runs;  // The latest, oldest first.
  std::vector<RedLine> red_lines;
  std::uint32_t short_runs = 0;          // Since the last full run: runs that no subset cut, and that still fell short.
  std::uint64_t full_by_themselves = 0;  // Bit n: its run n before the latest was full, though no subset asked for it.
  std::uint64_t cut_runs = 0;            // Bit n: that run was of a subset.

  [[nodiscard]] bool subsets_in_use() const { return std::popcount(cut_runs) >= 3; }

  static void fields(auto& self, auto& visit) {
    visit(self.label, self.full_runs, self.red_lines, self.short_runs, self.full_by_themselves, self.cut_runs);
  }
};

// A failure that a later pass on the same code and flavor would turn into a flake.
struct OpenFailure {
  TestIndex test = 0;
  std::uint32_t run = 0;  // Its number among the test's runs; 0 if the failure was not counted.
  std::uint32_t flavor_run = 0;
  std::vector<CaseId> cases;

  static void fields(auto& self, auto& visit) { visit(self.test, self.run, self.flavor_run, self.cases); }
};

struct FailedRun {
  std::string code;
  std::vector<std::string> commits;  // None if it had uncommitted edits.
  FlavorIndex flavor = 0;
  std::uint32_t build = 0;
  std::vector<OpenFailure> failures;

  static void fields(auto& self, auto& visit) {
    visit(self.code, self.commits, self.flavor, self.build, self.failures);
  }
};

// Where a new failure stood in the ranking that earlier builds gave: with the change, and as if that were unknown.
struct NewFailure {
  TestIndex test = 0;
  float depth = 0;
  float blind_depth = 0;

  static void fields(auto& self, auto& visit) { visit(self.test, self.depth, self.blind_depth); }
};

// A full run with a new failure.
struct Break {
  std::uint32_t build = 0;
  FlavorIndex flavor = 0;
  std::vector<NewFailure> failures;
  bool change_known = false;
  bool batch = false;
  std::vector<std::string> other_files;  // Some of its changed files that are no source: a run_all path would be here.

  static void fields(auto& self, auto& visit) {
    visit(self.build, self.flavor, self.failures, self.change_known, self.batch, self.other_files);
  }
};

// A test's position before a run: the first of these that holds. Suites differ in what each is worth: in some a red
// test stays red, and in others it was a flake.
enum class Standing : std::uint8_t {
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
constexpr std::size_t k_standings = static_cast<std::size_t>(Standing::clean) + 1;

// A past run: its change, and what failed in it.
struct Episode {
  struct Failure {
    TestIndex test = 0;
    bool is_new = false;  // And not inherited: this change broke it.
    Standing standing{};

    static void fields(auto& self, auto& visit) { visit(self.test, self.is_new, self.standing); }
  };

  std::uint32_t build = 0;
  FlavorIndex flavor = 0;
  Term line = 0;
  std::vector<Term> terms;
  std::vector<Failure> failures;         // Up to a limit.
  std::uint32_t failure_count = 0;       // Of all.
  std::vector<std::uint32_t> standings;  // How many of the tests that ran had each.
  std::vector<TestIndex> edited;
  std::vector<TestIndex> namesakes;

  static void fields(auto& self, auto& visit) {
    visit(self.build, self.flavor, self.line, self.terms, self.failures, self.failure_count, self.standings,
          self.edited, self.namesakes);
  }
};

// A run with a failure, as the model trains on it: some tests that failed and some that passed, as they looked before
// it.
struct Lesson {
  struct Example {
    FeatureRow row;
    float blame = 0;         // Its part of the run's failures; 0 if it passed.
    float stands_for = 1;    // How many tests, since passes are sampled.
    std::uint64_t test = 0;  // The hash of its path, if it failed.

    static void fields(auto& self, auto& visit) { visit(self.row, self.blame, self.stands_for, self.test); }
  };

  std::uint32_t build = 0;
  FlavorIndex flavor = 0;
  std::vector<Example> examples;

  static void fields(auto& self, auto& visit) { visit(self.build, self.flavor, self.examples); }
};

// The trees that were fitted to this suite, on top of the prior.
struct ProjectModel {
  Forest forest;

  std::uint32_t lessons_used = 0;
  std::vector<Lesson> lessons;  // The latest.
  std::uint32_t lessons_seen = 0;
  std::uint32_t lessons_at_last_fit = 0;
  std::uint32_t fits_adopted = 0;
  std::uint32_t fits_rejected = 0;

  static void fields(auto& self, auto& visit) {
    visit(self.forest, self.lessons_used, self.lessons, self.lessons_seen, self.lessons_at_last_fit, self.fits_adopted,
          self.fits_rejected);
  }
};

class History {
 public:
  std::uint32_t builds = 0;
  std::vector<FlavorHistory> flavors;
  std::vector<FailedRun> failed_runs;
  std::vector<Break> breaks;
  std::vector<Episode> episodes;
  ProjectModel model;

  static History unpacked(std::string_view bytes);
  // Far quicker: it has only the `flavors`.
  static std::vector<FlavorHistory> unpacked_flavors(std::string_view bytes);
  [[nodiscard]] std::string packed() const;

  [[nodiscard]] const std::vector<TestStats>& tests() const { return tests_; }
  TestStats& test(TestIndex index) { return tests_[index]; }
  [[nodiscard]] std::optional<TestIndex> index_of(const TestPath& path) const;
  TestIndex add(TestStats stats);

  // Also finds a test under the name that it had before `change` renamed its file.
  [[nodiscard]] std::optional<TestIndex> index_of(const TestPath& path, const Change& change) const;

  [[nodiscard]] std::optional<FlavorIndex> flavor_index(std::string_view label) const;
  FlavorIndex add_flavor(std::string_view label);

  // Sorted.
  [[nodiscard]] std::span<const TestIndex> red_on(std::string_view line, std::string_view flavor) const;

  static void fields(auto& self, auto& visit) {
    visit(self.builds, self.flavors, self.failed_runs, self.breaks, self.episodes, self.model, self.tests_);
  }

 private:
  std::vector<TestStats> tests_;
  HashIndex index_;
};

}  // namespace smart_tests
