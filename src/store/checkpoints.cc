#include "store/checkpoints.h"

#include <algorithm>

#include "base/sections.h"

namespace smart_tests {
namespace {

constexpr std::size_t k_granularities_kept = 3;

std::size_t depth_of(const StoredGranularity& stored) {
  return stored.granularity.depth;
}

Checkpoint checkpoint_from(const Row& row) {
  return {.builds = row.integer(0),
          .last = {.position = row.integer(1), .identity = std::string(row.bytes(2))},
          .version = row.integer(3),
          .complete_at = row.integer(4)};
}

// Drops the least recently used granularity, but never one that holds the only copy of a settled checkpoint.
void drop_one_unused(Database& database, std::span<const StoredGranularity> known) {
  for (std::size_t n = known.size() - 1; n > 0; --n) {
    if (std::ranges::count(known, depth_of(known[n]), depth_of) == 1 &&
        database.integer("SELECT 1 FROM checkpoints WHERE granularity_id = ? AND settled = 1", {known[n].id}))
      continue;
    database.execute("DELETE FROM granularities WHERE id = ?", {known[n].id});
    return;
  }
}

}  // namespace

std::vector<StoredGranularity> granularities_of(Store store, RowId suite) {
  std::vector<StoredGranularity> granularities;
  store.database.query(
      "SELECT id, granularity FROM granularities WHERE suite_id = ? ORDER BY used_at DESC", {suite},
      [&](const Row& row) {
        granularities.push_back({.id = row.integer(0), .granularity = unpack_sections<Granularity>(row.bytes(1))});
      });
  return granularities;
}

StoredGranularity use_granularity(Store store, RowId suite, const Granularity& granularity) {
  Database& database = store.database;
  auto known = granularities_of(store, suite);
  if (!known.empty() && known.front().granularity == granularity) return known.front();
  const auto turn =
      database.integer("SELECT MAX(used_at) FROM granularities WHERE suite_id = ?", {suite}).value_or(0) + 1;
  for (const auto& each : known) {
    if (each.granularity != granularity) continue;
    database.execute("UPDATE granularities SET used_at = ? WHERE id = ?", {turn, each.id});
    return each;
  }
  const StoredGranularity added{
      .id = database.insert("INSERT INTO granularities (suite_id, used_at, granularity) VALUES (?, ?, ?) RETURNING id",
                            {suite, turn, Blob{pack_sections(granularity)}}),
      .granularity = granularity};
  if (const auto alike = std::ranges::find(known, granularity.depth, depth_of); alike != known.end()) {
    database.execute(
        "INSERT INTO checkpoints (granularity_id, builds, position, identity, version, settled, history) "
        "SELECT CAST(? AS BIGINT), builds, position, identity, version, settled, history FROM checkpoints "
        "WHERE granularity_id = ? AND settled = 1",
        {added.id, alike->id});
  }
  known.insert(known.begin(), added);
  if (known.size() > k_granularities_kept) drop_one_unused(database, known);
  return added;
}

Checkpoint latest_checkpoint(Store store, RowId granularity, std::int64_t version) {
  Checkpoint found;
  store.database.query(
      "SELECT builds, position, identity, version, complete_at FROM checkpoints WHERE granularity_id = ? "
      "AND builds > 0 AND (version = ? OR settled = 1) ORDER BY builds DESC LIMIT 1",
      {granularity, version}, [&](const Row& row) { found = checkpoint_from(row); });
  return found;
}

Checkpoint freshest_checkpoint(Store store, RowId granularity, std::int64_t version) {
  Checkpoint found;
  store.database.query(
      "SELECT builds, position, identity, version, complete_at FROM checkpoints WHERE granularity_id = ? "
      "AND version = ? ORDER BY complete_at DESC, position DESC LIMIT 1",
      {granularity, version}, [&](const Row& row) { found = checkpoint_from(row); });
  return found;
}

bool read_history(Store store, RowId granularity, const Checkpoint& checkpoint,
                  const std::function<void(std::string_view)>& read) {
  bool is_there = false;
  store.database.query("SELECT history FROM checkpoints WHERE granularity_id = ? AND builds = ? AND version = ?",
                       {granularity, checkpoint.builds, checkpoint.version}, [&](const Row& row) {
                         is_there = true;
                         read(row.bytes(0));
                       });
  return is_there;
}

std::vector<std::int64_t> checkpoint_numbers(Store store, RowId granularity) {
  std::vector<std::int64_t> numbers;
  store.database.query(
      "SELECT builds FROM checkpoints WHERE granularity_id = ? AND builds > 0 AND settled = 0 ORDER BY builds",
      {granularity}, [&](const Row& row) { numbers.push_back(row.integer(0)); });
  return numbers;
}

void save_checkpoint(Store store, RowId granularity, const Checkpoint& checkpoint, std::string_view history) {
  store.database.execute(
      "INSERT INTO checkpoints (granularity_id, builds, position, identity, version, complete_at, history) "
      "VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (granularity_id, builds) DO UPDATE SET position = excluded.position, "
      "identity = excluded.identity, version = excluded.version, complete_at = excluded.complete_at, "
      "history = excluded.history",
      {granularity, checkpoint.builds, checkpoint.last.position, checkpoint.last.identity, checkpoint.version,
       checkpoint.complete_at, Blob{history}});
}

void replace_history(Store store, RowId granularity, std::int64_t builds, std::string_view history) {
  store.database.execute("UPDATE checkpoints SET history = ? WHERE granularity_id = ? AND builds = ?",
                         {Blob{history}, granularity, builds});
}

void drop_checkpoint(Store store, RowId granularity, std::int64_t builds) {
  store.database.execute("DELETE FROM checkpoints WHERE granularity_id = ? AND builds = ?", {granularity, builds});
}

void drop_checkpoints_from(Store store, RowId suite, std::int64_t position) {
  store.database.execute(
      "DELETE FROM checkpoints WHERE position >= ? AND builds > 0 AND settled = 0 "
      "AND granularity_id IN (SELECT id FROM granularities WHERE suite_id = ?)",
      {position, suite});
}

void set_aside_latest(Store store, RowId granularity, std::int64_t position) {
  store.database.execute(
      "UPDATE checkpoints SET builds = 0 WHERE granularity_id = ? AND position >= ? AND settled = 0 AND builds = "
      "(SELECT MAX(builds) FROM checkpoints WHERE granularity_id = ? HAVING MIN(builds) > 0)",
      {granularity, position, granularity});
}

void settle_checkpoint(Store store, RowId granularity, std::int64_t builds) {
  store.database.execute("DELETE FROM checkpoints WHERE granularity_id = ? AND builds <> ?", {granularity, builds});
  store.database.execute(
      "UPDATE checkpoints SET settled = 1, position = ?, identity = '', complete_at = 0 WHERE granularity_id = ?",
      {BuildOrder().position, granularity});
}

}  // namespace smart_tests
