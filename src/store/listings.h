#pragma once

// Lists sessions and builds a page at a time, newest first, and caches their verdicts.

#include <cstdint>
#include <string>
#include <vector>

#include "domain/report.h"
#include "domain/session.h"
#include "store/store.h"

namespace smart_tests {

// A verdict as lists show it. The values are stored, so add new ones only at the end.
enum class ListStatus : std::uint8_t {
  unjudged,  // In a filter, this matches every status.
  passed,
  failed,
  flaky,       // It passed, with a retry.
  no_results,  // It is incomplete, with no result at all.
  incomplete,
  empty,  // It passed, since no test was selected.
};

// An empty string matches everything.
struct ListFilter {
  std::string suite;
  std::string branch;
  std::string flavor;
  ListStatus status = ListStatus::unjudged;
  RowId build = 0;
  std::int64_t limit = 50;
  std::int64_t offset = 0;
};

struct SessionLine {
  PublicId id = 0;
  Instant started_at = 0;
  std::string suite;
  std::string flavor;
  RowId build = 0;
  std::string build_name;
  std::string branch;
  ListStatus status = ListStatus::unjudged;
  CaseCounts counts;
  std::int64_t selected = 0;
  std::int64_t candidates = 0;
};

struct BuildLine {
  RowId id = 0;
  std::string name;
  std::string branch;
  Instant time = 0;
  std::int64_t sessions = 0;
  ListStatus status = ListStatus::unjudged;
  Micros test_time = 0;
};

// Both lists also include the unjudged rows, whatever status the filter asks for.
std::vector<SessionLine> list_sessions(Store store, const ListFilter& filter);
std::vector<BuildLine> list_builds(Store store, const ListFilter& filter);
std::vector<std::string> flavor_labels(Store store);

// Verdicts are cached for lists, since judging reads every report. A verdict is made when a list first needs it.
void save_session_verdict(Store store, RowId session, const SessionLine& line);
void save_build_verdict(Store store, const BuildLine& line);
// Call this when anything is added to a session. It drops the cached verdicts of the session and of all builds with
// this name, since they are judged together.
void forget_verdicts(Store store, RowId session, const std::string& build_name);

}  // namespace smart_tests
