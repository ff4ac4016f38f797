#include "store/runs.h"

#include <numeric>

#include "base/sections.h"

namespace smart_tests {
namespace {

// Each test number is stored as the difference from the one before, which is mostly 1.
std::string packed(RunResults results) {
  std::adjacent_difference(results.tests.begin(), results.tests.end(), results.tests.begin());
  return pack_sections(results);
}

RunResults results_of(Store store, RowId id) {
  RunResults results;
  store.database.query("SELECT results FROM runs WHERE id = ?", {id},
                       [&](const Row& row) { results = unpack_sections<RunResults>(row.bytes(0)); });
  std::partial_sum(results.tests.begin(), results.tests.end(), results.tests.begin());
  return results;
}

LoggedRun run_from(const Row& row) {
  return {.build = row.integer(1),
          .position = row.integer(2),
          .line = std::string(row.bytes(3)),
          .flavor = std::string(row.bytes(4)),
          .code = std::string(row.bytes(5)),
          .summary = unpack_sections<RunSummary>(row.bytes(6))};
}

}  // namespace

void save_run(Store store, RowId granularity, const LoggedRun& run) {
  store.database.execute(
      "INSERT INTO runs (granularity_id, build_id, position, line, flavor, code, summary, results) "
      "VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (granularity_id, build_id, flavor) DO UPDATE SET "
      "position = excluded.position, summary = excluded.summary, results = excluded.results",
      {granularity, run.build, run.position, run.line, run.flavor, run.code, Blob{pack_sections(run.summary)},
       Blob{packed(run.results)}});
}

void for_each_run(Store store, RowId granularity, const RunFilter& filter,
                  const std::function<bool(const LoggedRun&)>& take) {
  std::vector<RowId> ids;
  store.database.query(
      "SELECT id, line FROM runs WHERE granularity_id = ? AND position >= ? AND position < ? "
      "ORDER BY position DESC, build_id DESC, flavor",
      {granularity, filter.from, filter.before}, [&](const Row& row) {
        if (!filter.line || row.bytes(1) == *filter.line) ids.push_back(row.integer(0));
      });
  for (const RowId id : ids) {
    LoggedRun run;
    store.database.query("SELECT id, build_id, position, line, flavor, code, summary FROM runs WHERE id = ?", {id},
                         [&](const Row& row) { run = run_from(row); });
    if (filter.results) run.results = results_of(store, id);
    if (!take(run)) return;
  }
}

std::vector<LoggedRun> runs_of_code(Store store, RowId granularity, std::string_view code) {
  std::vector<LoggedRun> runs;
  store.database.query(
      "SELECT id, build_id, position, line, flavor, code, summary FROM runs WHERE granularity_id = ? AND code = ?",
      {granularity, code},
      [&](const Row& row) { runs.emplace_back(run_from(row)).results = results_of(store, row.integer(0)); });
  return runs;
}

std::optional<Instant> first_run_position(Store store, RowId granularity, Instant from) {
  return store.database.integer(
      "SELECT position FROM runs WHERE granularity_id = ? AND position >= ? ORDER BY position LIMIT 1",
      {granularity, from});
}

std::optional<Instant> latest_run_position(Store store, RowId granularity) {
  return store.database.integer("SELECT position FROM runs WHERE granularity_id = ? ORDER BY position DESC LIMIT 1",
                                {granularity});
}

}  // namespace smart_tests
