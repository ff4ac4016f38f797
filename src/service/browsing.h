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

// The calendar months in which the suite has runs, the latest first.
std::vector<std::string> months_with_runs(Store store, const std::string& suite);
// A text that changes whenever the suite gets results, or loses some to a prune.
std::string results_version(Store store, const std::string& suite);

std::vector<std::string> known_flavors(Store store);
std::string attachment_of(Store store, PublicId session, std::int64_t index);

// Where a session stands in its build.
struct SessionPlace {
  RowId build = 0;
  std::string remark;  // See remarks.h.
};
SessionPlace place_of_session(Store store, PublicId session, bool has_results);

// Reports on the build in `row`, which must have this name. Without a row, it is the build that `gate` would judge.
BuildReport browse_build(Store store, const std::string& name, std::optional<RowId> row);

// How each of these tests did in the session's run.
std::map<TestPath, Outcome> outcomes_in_run(Store store, PublicId session, std::span<const TestPath> tests);

struct TestRunLine {
  PublicId session = 0;
  Instant time = 0;  // 0 if it is undated.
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

// Throws NotFound if the suite has never listed or reported such a test.
TestOverview overview_of_test(Store store, const std::string& suite, const TestPath& test, const Period& period);

}  // namespace smart_tests
