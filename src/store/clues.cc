#include "store/clues.h"

#include "base/digest.h"

namespace smart_tests {

void save_packed_clues(Store store, RowId suite, std::string_view uid, const StoredClues& stored) {
  const std::string digest = digest_of({stored.trees});
  if (!store.database.integer("SELECT 1 FROM models WHERE suite_id = ? AND digest = ?", {suite, digest}))
    store.database.execute("INSERT INTO models (suite_id, digest, trees) VALUES (?, ?, ?)",
                           {suite, digest, Blob{stored.trees}});
  store.database.execute("INSERT INTO evidence (suite_id, uid, model_digest, clues) VALUES (?, ?, ?, ?)",
                         {suite, uid, digest, Blob{stored.clues}});
}

std::optional<StoredClues> load_packed_clues(Store store, RowId suite, std::string_view uid) {
  std::optional<StoredClues> found;
  store.database.query(
      "SELECT trees, clues FROM evidence JOIN models ON models.suite_id = evidence.suite_id AND digest = model_digest "
      "WHERE evidence.suite_id = ? AND uid = ?",
      {suite, uid},
      [&](const Row& row) { found = {.trees = std::string(row.bytes(0)), .clues = std::string(row.bytes(1))}; });
  return found;
}

}  // namespace smart_tests
