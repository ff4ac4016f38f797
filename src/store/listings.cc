#include "store/listings.h"

namespace smart_tests {

// SQL is always one literal.
#define FILTERED_SESSIONS                                                                                 \
  "FROM sessions JOIN builds ON builds.id = sessions.build_id JOIN suites ON suites.id = suite_id "       \
  "LEFT JOIN session_verdicts ON session_id = sessions.id "                                               \
  "LEFT JOIN build_verdicts ON build_verdicts.build_id = builds.id "                                      \
  "WHERE sessions.workspace_id = ? AND ? IN ('', suites.name) AND ? IN ('', line) AND ? IN ('', flavor) " \
  "AND COALESCE(session_verdicts.status, 0) <> 7 AND COALESCE(build_verdicts.status, 0) <> 7 "
static_assert(static_cast<int>(ListStatus::taken_over) == 7);

std::vector<SessionLine> list_sessions(Store store, const ListFilter& filter) {
  std::vector<SessionLine> lines;
  store.database.query(
      "SELECT public_id, started_at, suites.name, flavor, builds.id, builds.name, line, "
      "COALESCE(session_verdicts.status, 0), COALESCE(passed, 0), COALESCE(failed, 0), COALESCE(skipped, 0), "
      "COALESCE(flaky, 0), COALESCE(session_verdicts.micros, 0), COALESCE(selected, 0), "
      "COALESCE(candidates, 0), COALESCE(basis, 0) " FILTERED_SESSIONS
      "AND (session_verdicts.status IS NULL OR ? IN (0, session_verdicts.status)) AND started_at <= ? "
      "ORDER BY started_at DESC LIMIT ? OFFSET ?",
      {store.workspace, filter.suite, filter.branch, filter.flavor, static_cast<std::int64_t>(filter.status),
       filter.until, filter.limit, filter.offset},
      [&](const Row& row) {
        const auto count = [&](int column) { return static_cast<std::size_t>(row.integer(column)); };
        lines.push_back({.id = row.integer(0),
                         .started_at = row.integer(1),
                         .suite = std::string(row.bytes(2)),
                         .flavor = std::string(row.bytes(3)),
                         .build = row.integer(4),
                         .build_name = std::string(row.bytes(5)),
                         .branch = std::string(row.bytes(6)),
                         .status = static_cast<ListStatus>(row.integer(7)),
                         .counts = {.cases = count(8) + count(9) + count(10),
                                    .passed = count(8),
                                    .failed = count(9),
                                    .skipped = count(10),
                                    .flaky = count(11),
                                    .duration = row.integer(12)},
                         .selected = row.integer(13),
                         .candidates = row.integer(14),
                         .basis = static_cast<Basis>(row.integer(15))});
      });
  return lines;
}

std::vector<BuildLine> list_builds(Store store, const ListFilter& filter) {
  std::vector<BuildLine> lines;
  store.database.query(
      "SELECT builds.id, builds.name, line, position, COUNT(*), COALESCE(MAX(build_verdicts.status), 0), "
      "COALESCE(MAX(build_verdicts.micros), 0), MIN(started_at) " FILTERED_SESSIONS
      "AND (build_verdicts.status IS NULL OR ? IN (0, build_verdicts.status)) AND position <= ? "
      "GROUP BY builds.id ORDER BY position DESC LIMIT ? OFFSET ?",
      {store.workspace, filter.suite, filter.branch, filter.flavor, static_cast<std::int64_t>(filter.status),
       filter.until, filter.limit, filter.offset},
      [&](const Row& row) {
        lines.push_back({.id = row.integer(0),
                         .name = std::string(row.bytes(1)),
                         .branch = std::string(row.bytes(2)),
                         .position = row.integer(3),
                         .started_at = row.integer(7),
                         .sessions = row.integer(4),
                         .status = static_cast<ListStatus>(row.integer(5)),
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

void save_session_verdict(Store store, RowId session, const SessionLine& line) {
  const auto number = [](std::size_t count) { return static_cast<std::int64_t>(count); };
  const CaseCounts& counts = line.counts;
  store.database.execute(
      "INSERT INTO session_verdicts (session_id, status, passed, failed, skipped, flaky, micros, selected, candidates, "
      "basis) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
      {session, static_cast<std::int64_t>(line.status), number(counts.passed), number(counts.failed),
       number(counts.skipped), number(counts.flaky), counts.duration, line.selected, line.candidates,
       static_cast<std::int64_t>(line.basis)});
}

void save_build_verdict(Store store, const BuildLine& line) {
  store.database.execute(
      "INSERT INTO build_verdicts (build_id, status, micros) VALUES (?, ?, ?) ON CONFLICT DO NOTHING",
      {line.id, static_cast<std::int64_t>(line.status), line.test_time});
}

void forget_verdicts(Store store, RowId session, const std::string& build_name) {
  store.database.execute("DELETE FROM session_verdicts WHERE session_id = ?", {session});
  store.database.execute(
      "DELETE FROM build_verdicts WHERE build_id IN (SELECT id FROM builds WHERE workspace_id = ? AND name = ?)",
      {store.workspace, build_name});
}

}  // namespace smart_tests
