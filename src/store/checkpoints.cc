#include "store/checkpoints.h"

#include <algorithm>

#include "base/packing.h"

namespace smart_tests {
namespace {

constexpr std::size_t k_altitudes_kept = 3;

std::size_t depth_of(const StoredAltitude& stored) {
  return stored.altitude.depth;
}

// The last copy of a settled checkpoint stays.
void drop_one_unused(Database& database, std::span<const StoredAltitude> known) {
  for (std::size_t n = known.size() - 1; n > 0; --n) {
    if (std::ranges::count(known, depth_of(known[n]), depth_of) == 1 &&
        database.integer("SELECT 1 FROM checkpoints WHERE altitude_id = ? AND settled = 1", {known[n].id}))
      continue;
    database.execute("DELETE FROM altitudes WHERE id = ?", {known[n].id});
    return;
  }
}

}  // namespace

std::vector<StoredAltitude> altitudes_of(Store store, RowId suite) {
  std::vector<StoredAltitude> altitudes;
  store.database.query(
      "SELECT id, altitude FROM altitudes WHERE suite_id = ? ORDER BY used_at DESC", {suite},
      [&](const Row& row) { altitudes.push_back({.id = row.integer(0), .altitude = unpack<Altitude>(row.bytes(1))}); });
  return altitudes;
}

StoredAltitude use_altitude(Store store, RowId suite, const Altitude& altitude) {
  Database& database = store.database;
  auto known = altitudes_of(store, suite);
  if (!known.empty() && known.front().altitude == altitude) return known.front();
  const auto turn = database.integer("SELECT MAX(used_at) FROM altitudes WHERE suite_id = ?", {suite}).value_or(0) + 1;
  for (const auto& each : known) {
    if (each.altitude != altitude) continue;
    database.execute("UPDATE altitudes SET used_at = ? WHERE id = ?", {turn, each.id});
    return each;
  }
  const StoredAltitude added{
      .id = database.insert("INSERT INTO altitudes (suite_id, used_at, altitude) VALUES (?, ?, ?) RETURNING id",
                            {suite, turn, Blob{pack(altitude)}}),
      .altitude = altitude};
  if (const auto alike = std::ranges::find(known, altitude.depth, depth_of); alike != known.end()) {
    database.execute(
        "INSERT INTO checkpoints (altitude_id, builds, position, identity, version, settled, history) SELECT CAST(? AS "
        "BIGINT), builds, position, identity, version, settled, history FROM checkpoints WHERE altitude_id = ? AND "
        "settled = 1",
        {added.id, alike->id});
  }
  known.insert(known.begin(), added);
  if (known.size() > k_altitudes_kept) drop_one_unused(database, known);
  return added;
}

std::optional<Checkpoint> latest_checkpoint(Store store, RowId altitude, std::int64_t version) {
  std::optional<Checkpoint> found;
  store.database.query(
      "SELECT builds, position, identity, history, version FROM checkpoints WHERE altitude_id = ? AND (version = ? OR "
      "settled = 1) "
      "AND builds > 0 ORDER BY builds DESC LIMIT 1",
      {altitude, version}, [&](const Row& row) {
        found = {.builds = row.integer(0),
                 .last = {.position = row.integer(1), .identity = std::string(row.bytes(2))},
                 .history = std::string(row.bytes(3)),
                 .version = row.integer(4)};
      });
  return found;
}

std::vector<std::int64_t> checkpoint_numbers(Store store, RowId altitude) {
  std::vector<std::int64_t> numbers;
  store.database.query(
      "SELECT builds FROM checkpoints WHERE altitude_id = ? AND builds > 0 AND settled = 0 ORDER BY builds", {altitude},
      [&](const Row& row) { numbers.push_back(row.integer(0)); });
  return numbers;
}

void save_checkpoint(Store store, RowId altitude, std::int64_t version, const Checkpoint& checkpoint) {
  store.database.execute(
      "INSERT INTO checkpoints (altitude_id, builds, position, identity, version, history) VALUES (?, ?, ?, ?, ?, ?) "
      "ON CONFLICT (altitude_id, builds) DO UPDATE SET position = excluded.position, identity = excluded.identity, "
      "version = excluded.version, history = excluded.history",
      {altitude, checkpoint.builds, checkpoint.last.position, checkpoint.last.identity, version,
       Blob{checkpoint.history}});
}

void drop_checkpoint(Store store, RowId altitude, std::int64_t builds) {
  store.database.execute("DELETE FROM checkpoints WHERE altitude_id = ? AND builds = ?", {altitude, builds});
}

void drop_checkpoints_from(Store store, RowId suite, std::int64_t position) {
  store.database.execute(
      "DELETE FROM checkpoints WHERE position >= ? AND builds > 0 AND settled = 0 "
      "AND altitude_id IN (SELECT id FROM altitudes WHERE suite_id = ?)",
      {position, suite});
}

void set_aside_latest(Store store, RowId altitude, std::int64_t position) {
  store.database.execute(
      "UPDATE checkpoints SET builds = 0 WHERE altitude_id = ? AND position >= ? AND settled = 0 AND builds = "
      "(SELECT MAX(builds) FROM checkpoints WHERE altitude_id = ? HAVING MIN(builds) > 0)",
      {altitude, position, altitude});
}

std::optional<std::string> history_set_aside(Store store, RowId altitude, std::int64_t version) {
  return store.database.bytes("SELECT history FROM checkpoints WHERE altitude_id = ? AND version = ? AND builds = 0",
                              {altitude, version});
}

void settle_checkpoint(Store store, RowId altitude, std::int64_t builds) {
  store.database.execute("DELETE FROM checkpoints WHERE altitude_id = ? AND builds <> ?", {altitude, builds});
  store.database.execute("UPDATE checkpoints SET settled = 1, position = ?, identity = '' WHERE altitude_id = ?",
                         {BuildOrder().position, altitude});
}

}  // namespace smart_tests
