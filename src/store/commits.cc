#include "store/commits.h"

#include <deque>

#include "store/stored_json.h"

namespace smart_tests {

std::vector<std::string> commits_missing(Store store, std::span<const std::string> hashes) {
  std::vector<std::vector<Parameter>> lists;
  for (const auto& hash : hashes) lists.push_back({store.workspace, hash});
  std::vector<std::string> missing(hashes.begin(), hashes.end());
  store.database.query_each("SELECT 1 FROM commits WHERE workspace_id = ? AND hash = ? AND shallow = 0", lists,
                            [&](std::size_t index, const Row& /*row*/) { missing[index].clear(); });
  std::erase(missing, "");
  return missing;
}

std::size_t save_commits(Store store, std::span<const Commit> commits) {
  std::deque<std::string> details;
  std::vector<std::vector<Parameter>> lists;
  for (const auto& commit : commits)
    lists.push_back({store.workspace, commit.hash, commit.shallow ? 1 : 0, details.emplace_back(to_json_text(commit))});
  std::size_t saved = 0;
  store.database.query_each(
      "INSERT INTO commits (workspace_id, hash, shallow, details) VALUES (?, ?, ?, ?) "
      "ON CONFLICT (workspace_id, hash) DO UPDATE SET shallow = excluded.shallow, details = excluded.details "
      "WHERE excluded.shallow < commits.shallow RETURNING 1",
      lists, [&](std::size_t /*index*/, const Row& /*row*/) { ++saved; });
  return saved;
}

std::optional<Commit> find_commit(Store store, std::string_view hash) {
  const auto details =
      store.database.bytes("SELECT details FROM commits WHERE workspace_id = ? AND hash >= ? ORDER BY hash LIMIT 1",
                           {store.workspace, hash});
  auto commit = details ? std::optional(from_stored_json<Commit>(*details)) : std::nullopt;
  return commit && (commit->hash == hash || (hash.size() >= 5 && commit->hash.starts_with(hash))) ? commit
                                                                                                  : std::nullopt;
}

std::vector<std::string> all_commit_hashes(Store store) {
  std::vector<std::string> hashes;
  store.database.query("SELECT hash FROM commits WHERE workspace_id = ? ORDER BY hash", {store.workspace},
                       [&](const Row& row) { hashes.emplace_back(row.bytes(0)); });
  return hashes;
}

}  // namespace smart_tests
