#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "health/ailments.h"
#include "health/trends.h"
#include "verdict/verdict.h"

namespace smart_tests {

// What people ask about the health of their tests, and the answers.

// By default the last `days` days, in UTC, up to the latest run.
struct Period {
  std::optional<Instant> from;
  std::optional<Instant> before;
  std::int64_t days = k_health_days;
};

struct HealthQuestion {
  std::optional<std::string> suite;
  Ailment ailment = Ailment::flaky;
  Period period;
  std::string test;  // A pattern, or empty.
  std::size_t limit = 50;
  std::size_t offset = 0;
};

struct HealthRow {
  std::string suite;
  TestPath path;
  TestHealth health;
};

struct HealthList {
  Instant from = 0;
  Instant before = 0;
  std::optional<Instant> latest_run;
  std::vector<std::size_t> counts;  // By Ailment.
  std::vector<HealthRow> rows;      // Worst first.
};

struct ResultQuestion {
  TestPath test;
  std::optional<std::string> suite;
  std::optional<std::string> branch;
  std::optional<Outcome> outcome;
  std::optional<Instant> from;
  std::optional<Instant> before;
  std::size_t limit = 50;
  std::size_t offset = 0;
  bool logs = false;
};

// A test in one session.
struct SessionResult {
  Session session;
  Outcome outcome = Outcome::skipped;
  Report report;  // Its attempts.
};

struct ResultList {
  std::size_t total = 0;
  std::vector<SessionResult> results;  // Newest first.
};

struct GateQuestion {
  PublicId session = 0;  // Or else:
  std::string build;
  std::vector<std::string> required_suites;  // Besides those that the build was recorded with.
};

// One worker's part of a run.
struct BinTimes {
  Bin bin;
  PublicId session = 0;
  std::size_t tests = 0;
  Micros expected = 0;
  std::optional<Micros> real;
};

struct SessionReport {
  Session session;
  std::vector<Subset> subsets;
  Verdict verdict;
  // These are of its whole run, which is all sessions of its build, suite and flavor.
  std::optional<Verdict> of_all_bins;  // If the session has a bin.
  std::vector<TestPath> new_failures;  // Sorted.
  std::vector<BinTimes> bins;
  Micros saved = 0;
  std::vector<std::string> attachments;
};

enum class Thoroughness : std::uint8_t { low, medium, high };

// A test that is worth running again.
struct FlakeSuspect {
  TestPath path;
  std::string reason;
};

}  // namespace smart_tests
