#include "store/sessions.h"

#include <utility>

#include "base/sections.h"
#include "store/builds.h"
#include "store/stored_json.h"

namespace smart_tests {
namespace {

StoredSession session_from(const Row& row) {
  return {.id = row.integer(0),
          .suite = row.integer(1),
          .build = row.integer(2),
          .session = from_stored_json<Session>(row.bytes(3))};
}

}  // namespace

RowId ensure_suite(Store store, std::string_view name) {
  if (const auto id = find_suite(store, name)) return *id;
  return store.database.insert("INSERT INTO suites (workspace_id, name) VALUES (?, ?) RETURNING id",
                               {store.workspace, name});
}

std::optional<RowId> find_suite(Store store, std::string_view name) {
  return store.database.integer("SELECT id FROM suites WHERE workspace_id = ? AND name = ?", {store.workspace, name});
}

std::vector<std::string> suite_names(Store store) {
  std::vector<std::string> names;
  store.database.query("SELECT name FROM suites WHERE workspace_id = ? ORDER BY name", {store.workspace},
                       [&](const Row& row) { names.emplace_back(row.bytes(0)); });
  return names;
}

StoredSession save_session(Store store, RowId build, Session session) {
  const RowId suite = ensure_suite(store, session.suite);
  auto relevance = std::exchange(session.change.relevance, {});
  auto evidence = std::exchange(session.change.evidence, {});
  SectionWriter scores;
  scores.put("relevance", relevance);
  if (!evidence.empty()) scores.put("evidence", evidence);
  const RowId id = store.database.insert(
      "INSERT INTO sessions (workspace_id, public_id, uid, build_id, suite_id, started_at, flavor, details, "
      "packed_relevance) "
      "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (workspace_id, uid) "
      "DO UPDATE SET details = excluded.details, packed_relevance = excluded.packed_relevance RETURNING id",
      {store.workspace, session.id, session.uid, build, suite, session.started_at, flavor_label(session.flavors),
       to_json_text(session), Blob{scores.blob()}});
  session.change.relevance = std::move(relevance);
  session.change.evidence = std::move(evidence);
  return {.id = id, .suite = suite, .build = build, .session = std::move(session)};
}

void renumber_session(Store store, RowId id, Session session) {
  session.change.drop_scores();
  store.database.execute("UPDATE sessions SET public_id = ?, details = ? WHERE id = ?",
                         {session.id, to_json_text(session), id});
}

void load_scores(Store store, RowId session, Change& change) {
  const auto packed = store.database.bytes("SELECT packed_relevance FROM sessions WHERE id = ?", {session});
  if (!packed) return;
  SectionReader scores(*packed);
  scores.get("relevance", change.relevance);
  scores.get("evidence", change.evidence);
}

StoredSession load_session(Store store, RowId id) {
  StoredSession stored;
  store.database.query("SELECT id, suite_id, build_id, details FROM sessions WHERE id = ?", {id},
                       [&](const Row& row) { stored = session_from(row); });
  stored.session.build = load_build(store, stored.build);
  load_scores(store, id, stored.session.change);
  return stored;
}

std::optional<RowId> session_with_id(Store store, PublicId id) {
  return store.database.integer("SELECT id FROM sessions WHERE workspace_id = ? AND public_id = ?",
                                {store.workspace, id});
}

std::optional<RowId> session_with_uid(Store store, std::string_view uid) {
  return store.database.integer("SELECT id FROM sessions WHERE workspace_id = ? AND uid = ?", {store.workspace, uid});
}

std::vector<StoredSession> sessions_of(Store store, RowId build) {
  std::vector<StoredSession> sessions;
  const Build details = load_build(store, build);
  store.database.query(
      "SELECT id, suite_id, build_id, details FROM sessions WHERE build_id = ? ORDER BY started_at, uid", {build},
      [&](const Row& row) { sessions.emplace_back(session_from(row)).session.build = details; });
  return sessions;
}

std::map<std::pair<std::string, std::string>, std::size_t> count_sessions_by_run(Store store, RowId build) {
  std::map<std::pair<std::string, std::string>, std::size_t> counts;
  store.database.query(
      "SELECT name, flavor, COUNT(*) FROM sessions JOIN suites ON suites.id = suite_id WHERE build_id = ? "
      "GROUP BY name, flavor",
      {build},
      [&](const Row& row) { counts[{std::string(row.bytes(0)), std::string(row.bytes(1))}] = row.integer(2); });
  return counts;
}

std::optional<Instant> latest_session_start(Store store, RowId build) {
  return store.database.integer("SELECT started_at FROM sessions WHERE build_id = ? ORDER BY started_at DESC LIMIT 1",
                                {build});
}

std::size_t session_count(Store store, RowId suite) {
  return store.database.integer("SELECT COUNT(*) FROM sessions WHERE suite_id = ?", {suite}).value_or(0);
}

std::optional<PublicId> last_reported_session(Store store, RowId suite) {
  return store.database.integer(
      "SELECT public_id FROM reports JOIN sessions ON sessions.id = session_id WHERE suite_id = ? ORDER BY reports.id "
      "DESC LIMIT 1",
      {suite});
}

void for_each_timed_session(Store store, Instant since, const std::function<void(const Session&, Micros)>& take) {
  store.database.query(
      "SELECT details, CAST(SUM(micros) AS BIGINT) FROM sessions JOIN reports ON session_id = sessions.id "
      "WHERE workspace_id = ? AND started_at >= ? GROUP BY sessions.id",
      {store.workspace, since}, [&](const Row& row) { take(from_stored_json<Session>(row.bytes(0)), row.integer(1)); });
}

}  // namespace smart_tests
