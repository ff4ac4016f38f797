#pragma once

// The use cases that only the dashboard has.

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "domain/rules.h"
#include "service/calls/health.h"
#include "store/runs.h"
#include "store/tokens.h"

namespace smart_tests {

// The suites that have results, the one with the most recent results first.
std::vector<std::string> suites_by_recency(Store store);

// The settings that came with the suite's map of the source, else the defaults.
Rules stored_rules(Store store, const std::string& suite);

// A number that changes whenever the suite gets results.
std::int64_t results_version(Store store, const std::string& suite);

std::vector<std::string> known_flavors(Store store);
std::string attachment_of(Store store, PublicId session, std::int64_t index);

// How each of these tests did in the session's run.
std::map<TestPath, Outcome> outcomes_in_run(Store store, PublicId session, std::span<const TestPath> tests);

struct TestRunLine {
  PublicId session = 0;
  Instant time = 0;
  std::string branch;
  std::string flavor;
  Outcome outcome = Outcome::skipped;
  Micros duration = 0;
};

struct TestOverview {
  TestPath path;  // The selectable test that holds the one asked for.
  RunFilter period;
  TestHealth health;
  std::vector<std::string> tags;
  std::vector<Mark> quarantines;  // The quarantines that touch the test, including past ones.
  std::vector<TestRunLine> runs;  // Newest first.
};

TestOverview overview_of_test(Store store, const std::string& suite, const TestPath& test, const Period& period);

}  // namespace smart_tests
