#pragma once

// Lists sessions and builds a page at a time, newest first, and caches their verdicts.

#include <cstdint>
#include <string>
#include <vector>

#include "domain/list_status.h"
#include "domain/plan.h"
#include "domain/report.h"
#include "domain/session.h"
#include "store/store.h"

namespace smart_tests {

// An empty string matches everything.
struct ListFilter {
  std::string suite;
  std::string branch;
  std::string flavor;
  ListStatus status = ListStatus::unjudged;
  Instant until = INT64_MAX;  // Later rows are left out, so that they do not shift the pages of someone who is paging.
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
  Basis basis = Basis::goal;  // That of its last subset.
  std::string remark;         // Why results are not there. It changes with time, so it is not stored.
};

struct BuildLine {
  RowId id = 0;
  std::string name;
  std::string branch;
  Instant position = 0;
  Instant started_at = 0;  // When its first session did.
  std::int64_t sessions = 0;
  ListStatus status = ListStatus::unjudged;
  Micros test_time = 0;
  std::string remark;  // That of one of its sessions.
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
