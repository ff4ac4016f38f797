#include "store/listings.h"

namespace smart_tests {

// SQL is always one literal. The numbers are those of SessionStatus.
#define SESSION_STATUS \
  "CASE WHEN failed > 0 OR incomplete > 0 THEN 2 WHEN flaky > 0 THEN 3 WHEN passed > 0 THEN 1 ELSE 4 END"
#define FILTERED_SESSIONS                                                                                              \
  "FROM sessions JOIN builds ON builds.id = build_id JOIN suites ON suites.id = suite_id LEFT JOIN session_counts ON " \
  "session_id = sessions.id WHERE sessions.workspace_id = ? AND ? IN ('', suites.name) AND ? IN ('', line) AND ? IN "  \
  "('', flavor) "

std::vector<SessionLine> list_sessions(Store store, const ListFilter& filter) {
  std::vector<SessionLine> lines;
  store.database.query(
      "SELECT public_id, started_at, suites.name, flavor, build_id, builds.name, line, CAST(" SESSION_STATUS
      " AS BIGINT), COALESCE(passed, 0), "
      "COALESCE(failed, 0), COALESCE(skipped, 0), COALESCE(flaky, 0), COALESCE(micros, 0), COALESCE(selected, 0), "
      "COALESCE(candidates, 0) " FILTERED_SESSIONS "AND ? IN (0, " SESSION_STATUS
      ") AND ? IN (0, build_id) ORDER BY started_at DESC LIMIT ? OFFSET ?",
      {store.workspace, filter.suite, filter.branch, filter.flavor, static_cast<std::int64_t>(filter.status),
       filter.build, filter.limit, filter.offset},
      [&](const Row& row) {
        const auto count = [&](int column) { return static_cast<std::size_t>(row.integer(column)); };
        lines.push_back({.id = row.integer(0),
                         .started_at = row.integer(1),
                         .suite = std::string(row.bytes(2)),
                         .flavor = std::string(row.bytes(3)),
                         .build = row.integer(4),
                         .build_name = std::string(row.bytes(5)),
                         .branch = std::string(row.bytes(6)),
                         .status = static_cast<SessionStatus>(row.integer(7)),
                         .counts = {.cases = count(8) + count(9) + count(10),
                                    .passed = count(8),
                                    .failed = count(9),
                                    .skipped = count(10),
                                    .flaky = count(11),
                                    .duration = row.integer(12)},
                         .selected = row.integer(13),
                         .candidates = row.integer(14)});
      });
  return lines;
}

std::vector<BuildLine> list_builds(Store store, const ListFilter& filter) {
  std::vector<BuildLine> lines;
  store.database.query(
      "SELECT * FROM (SELECT builds.id, builds.name, line, position, COUNT(*), CAST(CASE WHEN MAX(failed) > 0 OR "
      "MAX(incomplete) > 0 THEN 2 "
      "WHEN MAX(flaky) > 0 THEN 3 WHEN MAX(passed) > 0 THEN 1 ELSE 4 END AS BIGINT) AS status, "
      "CAST(COALESCE(SUM(micros), 0) AS BIGINT) " FILTERED_SESSIONS
      "GROUP BY builds.id) AS totals WHERE ? IN (0, status) ORDER BY position DESC LIMIT ? OFFSET ?",
      {store.workspace, filter.suite, filter.branch, filter.flavor, static_cast<std::int64_t>(filter.status),
       filter.limit, filter.offset},
      [&](const Row& row) {
        lines.push_back({.id = row.integer(0),
                         .name = std::string(row.bytes(1)),
                         .branch = std::string(row.bytes(2)),
                         .time = row.integer(3),
                         .sessions = row.integer(4),
                         .status = static_cast<SessionStatus>(row.integer(5)),
                         .test_time = row.integer(6)});
      });
  return lines;
}

std::vector<std::string> flavor_labels(Store store) {
  std::vector<std::string> labels;
  store.database.query(
      "SELECT DISTINCT flavor FROM suites JOIN sessions ON suite_id = suites.id WHERE suites.workspace_id = ? AND "
      "flavor <> '' ORDER BY flavor LIMIT 200",
      {store.workspace}, [&](const Row& row) { labels.emplace_back(row.bytes(0)); });
  return labels;
}

}  // namespace smart_tests
