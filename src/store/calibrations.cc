#include "store/calibrations.h"

#include "base/sections.h"

namespace smart_tests {

void save_calibration(Store store, RowId suite, const Calibration& calibration) {
  store.database.execute(
      "INSERT INTO calibrations (suite_id, uid, made_at, faults, content) VALUES (?, ?, ?, ?, ?) ON CONFLICT "
      "(suite_id, uid) DO UPDATE SET faults = excluded.faults, content = excluded.content WHERE excluded.faults > "
      "calibrations.faults",
      {suite, calibration.uid, calibration.sketch.time, static_cast<std::int64_t>(calibration.faults.size()),
       Blob{pack_section("calibration", calibration)}});
  store.database.execute(
      "DELETE FROM calibrations WHERE suite_id = ? AND uid NOT IN "
      "(SELECT uid FROM calibrations WHERE suite_id = ? ORDER BY made_at DESC, uid LIMIT 50)",
      {suite, suite});
}

std::vector<Calibration> calibrations_of(Store store, RowId suite) {
  std::vector<Calibration> all;
  store.database.query(
      "SELECT content FROM calibrations WHERE suite_id = ? ORDER BY made_at, uid", {suite},
      [&](const Row& row) { all.push_back(SectionReader(row.bytes(0)).get<Calibration>("calibration")); });
  return all;
}

}  // namespace smart_tests
