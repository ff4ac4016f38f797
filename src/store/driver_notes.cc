#include "store/driver_notes.h"

#include "base/packing.h"

namespace smart_tests {

void save_driver_notes(Store store, RowId suite, const std::string& command, const std::string& notes, Instant time) {
  store.database.execute(
      "DELETE FROM driver_notes WHERE suite_id = ? AND (command = ? OR command NOT IN "
      "(SELECT command FROM driver_notes WHERE suite_id = ? ORDER BY saved_at DESC LIMIT 50))",
      {suite, command, suite});
  store.database.execute("INSERT INTO driver_notes (suite_id, command, saved_at, notes) VALUES (?, ?, ?, ?)",
                         {suite, command, time, Blob{pack(notes)}});
}

std::string load_driver_notes(Store store, RowId suite, const std::string& command) {
  const auto packed =
      store.database.bytes("SELECT notes FROM driver_notes WHERE suite_id = ? AND command = ?", {suite, command});
  return packed ? unpack<std::string>(*packed) : "";
}

}  // namespace smart_tests
