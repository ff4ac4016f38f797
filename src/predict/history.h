#pragma once

// All that prediction knows of a suite. It is a pure function of the suite's builds in their order (see learning.h),
// so the store can keep it ready, and can always make it again.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/string_map.h"
#include "domain/run.h"

namespace smart_tests {

// Raise this whenever the fields below, or the way they are learned, change: stored copies are then made again.
constexpr std::int64_t k_history_version = 1;

using TestIndex = std::uint32_t;
using FlavorIndex = std::uint32_t;

// One test in one flavor.
struct FlavorStats {
  FlavorIndex flavor = 0;
  bool timed = false;
  bool timed_by_pass = false;
  Micros duration = 0;
  std::uint64_t in_full_runs = 0;  // Bit n: it was in the flavor's full run n before the latest.
  std::uint64_t last_line = 0;     // Hash of the branch that reported it since the latest full run, or 0.

  static void fields(auto& self, auto& visit) {
    visit(self.flavor, self.timed, self.timed_by_pass, self.duration, self.in_full_runs, self.last_line);
  }
};

struct TestStats {
  TestPath path;
  std::string source;
  std::uint32_t runs = 0;  // Skips are not runs.
  std::uint32_t failures = 0;
  std::uint32_t flakes = 0;
  std::uint64_t recent_failures = 0;  // Bit n: it failed n runs before its latest.
  std::uint32_t older_failure = 0;    // The number of the last failed run that has left those bits, or 0.
  bool red = false;                   // It failed in its latest build.
  bool skipped = false;               // At its latest report.
  std::vector<FlavorStats> flavors;   // Empty for a candidate that was run and turned out to hold no tests.

  [[nodiscard]] bool has_results() const { return !flavors.empty(); }
  [[nodiscard]] std::optional<std::uint32_t> runs_since_failure() const;
  [[nodiscard]] const FlavorStats* in(std::optional<FlavorIndex> flavor) const;

  static void fields(auto& self, auto& visit) {
    visit(self.path, self.source, self.runs, self.failures, self.flakes, self.recent_failures, self.older_failure,
          self.red, self.skipped, self.flavors);
  }
};

struct FullRun {
  std::string build;  // Its identity.
  std::string line;
  std::vector<std::string> commits;
  std::int64_t position = 0;

  static void fields(auto& self, auto& visit) { visit(self.build, self.line, self.commits, self.position); }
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
  std::uint32_t short_runs = 0;  // Since the last full run: runs that no subset cut, and that still fell short.

  static void fields(auto& self, auto& visit) { visit(self.label, self.full_runs, self.red_lines, self.short_runs); }
};

// A failure that a later pass on the same code and flavor would turn into a flake.
struct OpenFailure {
  TestIndex test = 0;
  std::uint32_t run = 0;
  std::vector<CaseId> cases;

  static void fields(auto& self, auto& visit) { visit(self.test, self.run, self.cases); }
};

struct FailedRun {
  std::string code;
  FlavorIndex flavor = 0;
  std::uint32_t build = 0;  // Counted from the first.
  std::vector<OpenFailure> failures;

  static void fields(auto& self, auto& visit) { visit(self.code, self.flavor, self.build, self.failures); }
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

  static void fields(auto& self, auto& visit) { visit(self.build, self.flavor, self.failures); }
};

class History {
 public:
  std::uint32_t builds = 0;
  std::vector<FlavorHistory> flavors;
  std::vector<FailedRun> failed_runs;
  std::vector<Break> breaks;

  static History unpacked(std::string_view bytes);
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
    visit(self.builds, self.flavors, self.failed_runs, self.breaks, self.tests_);
  }

 private:
  std::vector<TestStats> tests_;
  StringMap<TestIndex> index_;
};

}  // namespace smart_tests
