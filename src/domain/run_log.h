#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "domain/run.h"

namespace smart_tests {

// What is kept of each run for health, trends and the strategies. Tests go by their numbers in the suite's catalog.

using TestNumber = std::uint32_t;

// What a subset in observation mode would have done.
struct Observation {
  bool made = false;
  Micros selected_time = 0;
  std::uint32_t failures_caught = 0;
  std::vector<TestNumber> missed;  // Failed, and not selected.

  static void fields(auto& self, auto& visit) {
    visit(self.made, self.selected_time, self.failures_caught, self.missed);
  }
};

struct RunSummary {
  PublicId session = 0;  // Its latest.
  bool full = false;
  std::uint32_t tests = 0;  // That ran.
  std::uint32_t failed = 0;
  std::uint32_t flaky = 0;
  std::vector<TestNumber> new_failures;  // Sorted.
  Micros time = 0;
  Micros saved = 0;  // The expected time of the candidates that were left out.
  Observation observation;

  static void fields(auto& self, auto& visit) {
    visit(self.session, self.full, self.tests, self.failed, self.flaky, self.new_failures, self.time, self.saved,
          self.observation);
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
