#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "domain/report.h"
#include "domain/session.h"
#include "store/store.h"

namespace smart_tests {

// Pages of sessions and builds, newest first.

// A verdict as lists show it. Stored by value: append only.
enum class ListStatus : std::uint8_t {
  unjudged,  // As a filter, it takes all.
  passed,
  failed,
  flaky,       // It passed, with a retry.
  no_results,  // It is incomplete, with no result at all.
  incomplete,
  empty,  // It passed, since no test was selected.
};

// An empty text takes all.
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

// Both also give the rows that are unjudged, whatever status the filter asks for.
std::vector<SessionLine> list_sessions(Store store, const ListFilter& filter);
std::vector<BuildLine> list_builds(Store store, const ListFilter& filter);
std::vector<std::string> flavor_labels(Store store);

// Verdicts are kept for lists, since judging reads every report. They are made when a list first needs them.
void save_session_verdict(Store store, RowId session, const SessionLine& line);
void save_build_verdict(Store store, const BuildLine& line);
// To be called when anything is added to a session. It takes in the builds of the same name, which are judged together.
void forget_verdicts(Store store, RowId session, const std::string& build_name);

}  // namespace smart_tests
