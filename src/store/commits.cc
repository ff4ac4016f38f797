#include "store/commits.h"

#include "domain/json.h"

namespace smart_tests {

bool has_whole_commit(Store store, std::string_view hash) {
  return store.database.integer("SELECT shallow FROM commits WHERE workspace_id = ? AND hash = ?",
                                {store.workspace, hash}) == 0;
}

bool save_commit(Store store, const Commit& commit) {
  return store.database
      .integer(
          "INSERT INTO commits (workspace_id, hash, shallow, details) VALUES (?, ?, ?, ?) "
          "ON CONFLICT (workspace_id, hash) DO UPDATE SET shallow = excluded.shallow, details = excluded.details "
          "WHERE excluded.shallow < commits.shallow RETURNING 1",
          {store.workspace, commit.hash, commit.shallow ? 1 : 0, to_json_text(commit)})
      .has_value();
}

std::optional<Commit> find_commit(Store store, std::string_view hash) {
  const auto details =
      store.database.bytes("SELECT details FROM commits WHERE workspace_id = ? AND hash = ?", {store.workspace, hash});
  if (!details) return std::nullopt;
  return from_json_text<Commit>(*details);
}

std::vector<std::string> all_commit_hashes(Store store) {
  std::vector<std::string> hashes;
  store.database.query("SELECT hash FROM commits WHERE workspace_id = ? ORDER BY hash", {store.workspace},
                       [&](const Row& row) { hashes.emplace_back(row.bytes(0)); });
  return hashes;
}

}  // namespace smart_tests
