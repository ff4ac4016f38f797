#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "domain/run.h"

namespace smart_tests {

// What is kept of each run for health, trends and the strategies. Tests go by their numbers in the suite's catalog.

using TestNumber = std::uint32_t;

// What a subset in observation mode would have done. It is made only for a complete run whose subset left tests out.
struct Observation {
  bool made = false;
  Micros selected_time = 0;
  // The tests that the change newly broke, outside quarantine: those that were selected, and those that were not.
  std::vector<TestNumber> caught;
  std::vector<TestNumber> missed;

  [[nodiscard]] bool saw_a_break() const { return !caught.empty() || !missed.empty(); }

  static void fields(auto& self, auto& visit) { visit(self.made, self.selected_time, self.caught, self.missed); }
};

struct RunSummary {
  PublicId session = 0;  // Its latest.
  VerdictState verdict = VerdictState::passed;
  bool full = false;
  std::uint32_t tests = 0;  // That ran.
  std::uint32_t failed = 0;
  std::uint32_t flaky = 0;
  std::vector<TestNumber> new_failures;  // Sorted.
  Micros time = 0;
  Micros saved = 0;  // The expected time of the candidates that were left out.
  Observation observation;

  static void fields(auto& self, auto& visit) {
    visit(self.session, self.verdict, self.full, self.tests, self.failed, self.flaky, self.new_failures, self.time,
          self.saved, self.observation);
  }
};

// A column at a time, with an entry for each test.
struct RunResults {
  std::vector<TestNumber> tests;
  std::vector<Outcome> outcomes;
  std::vector<Micros> durations;

  static void fields(auto& self, auto& visit) { visit(self.tests, self.outcomes, self.durations); }
};

struct LoggedRun {
  std::int64_t build = 0;  // Its row.
  Instant position = 0;
  std::string line;
  std::string flavor;
  std::string code;
  RunSummary summary;
  RunResults results;
};

}  // namespace smart_tests
