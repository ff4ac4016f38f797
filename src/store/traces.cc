#include "store/traces.h"

#include <cmath>

#include "base/base64.h"
#include "base/digest.h"

namespace smart_tests {
namespace {

PackedTraces traces_from(const Row& row) {
  return {.content = to_base64(row.bytes(0)),
          .tests = static_cast<std::size_t>(row.integer(1)),
          .slowdown = static_cast<double>(row.integer(2)) / 100};
}

}  // namespace

void save_traces(Store store, const StoredSession& stored, const PackedTraces& traces) {
  const Build& build = stored.session.build;
  store.database.execute(
      "INSERT INTO traces (session_id, digest, suite_id, flavor, line, code, position, tests, slowdown_percent, "
      "content) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
      {stored.id, digest_of({traces.content}), stored.suite, flavor_label(stored.session.flavors), build.line(),
       build.code(), build.position, static_cast<std::int64_t>(traces.tests),
       static_cast<std::int64_t>(std::llround(100 * traces.slowdown)), Blob{from_base64(traces.content)}});
}

std::vector<PackedTraces> traces_of_session(Store store, RowId session) {
  std::vector<PackedTraces> all;
  store.database.query("SELECT content, tests, slowdown_percent FROM traces WHERE session_id = ? ORDER BY digest",
                       {session}, [&](const Row& row) { all.push_back(traces_from(row)); });
  return all;
}

std::vector<TraceSet> trace_sets(Store store, const StoredSession& like) {
  std::vector<TraceSet> sets;
  store.database.query(
      "SELECT line, code, MAX(position), CAST(SUM(tests) AS BIGINT) FROM traces WHERE suite_id = ? AND flavor = ? "
      "GROUP BY line, code ORDER BY MAX(position) DESC, code",
      {like.suite, flavor_label(like.session.flavors)}, [&](const Row& row) {
        sets.push_back({.line = std::string(row.bytes(0)),
                        .code = std::string(row.bytes(1)),
                        .time = row.integer(2),
                        .tests = static_cast<std::size_t>(row.integer(3))});
      });
  return sets;
}

std::vector<std::pair<RowId, PackedTraces>> parts_of(Store store, const StoredSession& like, const TraceSet& set) {
  std::vector<std::pair<RowId, PackedTraces>> parts;
  store.database.query(
      "SELECT content, tests, slowdown_percent, session_id FROM traces WHERE suite_id = ? AND flavor = ? AND code = ? "
      "AND line = ? ORDER BY position DESC, digest",
      {like.suite, flavor_label(like.session.flavors), set.code, set.line},
      [&](const Row& row) { parts.emplace_back(row.integer(3), traces_from(row)); });
  return parts;
}

void delete_trace_set(Store store, const StoredSession& like, const TraceSet& set) {
  store.database.execute("DELETE FROM traces WHERE suite_id = ? AND flavor = ? AND code = ? AND line = ?",
                         {like.suite, flavor_label(like.session.flavors), set.code, set.line});
}

}  // namespace smart_tests
