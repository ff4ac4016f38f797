#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "domain/report.h"
#include "domain/session.h"
#include "store/store.h"

namespace smart_tests {

// Pages of sessions and builds, newest first.

enum class SessionStatus : std::uint8_t { any, passed, failed, flaky, no_results };

// An empty text takes all.
struct ListFilter {
  std::string suite;
  std::string branch;
  std::string flavor;
  SessionStatus status = SessionStatus::any;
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
  SessionStatus status = SessionStatus::no_results;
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
  SessionStatus status = SessionStatus::no_results;  // The worst of its sessions'.
  Micros test_time = 0;
};

std::vector<SessionLine> list_sessions(Store store, const ListFilter& filter);
std::vector<BuildLine> list_builds(Store store, const ListFilter& filter);
std::vector<std::string> flavor_labels(Store store);

}  // namespace smart_tests
