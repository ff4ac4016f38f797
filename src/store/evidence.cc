#include "store/evidence.h"

#include "base/digest.h"

namespace smart_tests {

void save_evidence(Store store, RowId suite, std::string_view uid, const StoredEvidence& evidence) {
  const std::string digest = digest_of({evidence.trees});
  if (!store.database.integer("SELECT 1 FROM models WHERE suite_id = ? AND digest = ?", {suite, digest}))
    store.database.execute("INSERT INTO models (suite_id, digest, trees) VALUES (?, ?, ?)",
                           {suite, digest, Blob{evidence.trees}});
  store.database.execute("INSERT INTO evidence (suite_id, uid, model_digest, clues) VALUES (?, ?, ?, ?)",
                         {suite, uid, digest, Blob{evidence.clues}});
}

std::optional<StoredEvidence> load_evidence(Store store, RowId suite, std::string_view uid) {
  std::optional<StoredEvidence> found;
  store.database.query(
      "SELECT trees, clues FROM evidence JOIN models ON models.suite_id = evidence.suite_id AND digest = model_digest "
      "WHERE evidence.suite_id = ? AND uid = ?",
      {suite, uid},
      [&](const Row& row) { found = {.trees = std::string(row.bytes(0)), .clues = std::string(row.bytes(1))}; });
  return found;
}

}  // namespace smart_tests
