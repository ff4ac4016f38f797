#include "store/queues.h"

#include "base/sections.h"

namespace smart_tests {

void add_queue(Store store, RowId suite, RowId build, const StoredQueue& queue, const QueueLayout& layout) {
  store.database.execute("INSERT INTO queues (workspace_id, uid, suite_id, build_id, state) VALUES (?, ?, ?, ?, ?)",
                         {store.workspace, queue.uid, suite, build, Blob{pack_section("state", queue.state)}});
  store.database.execute(
      "INSERT INTO queue_layouts (queue_id, layout) VALUES ((SELECT id FROM queues WHERE workspace_id = ? AND uid = "
      "?), ?)",
      {store.workspace, queue.uid, Blob{pack_sections(layout)}});
}

void save_queue_state(Store store, const StoredQueue& queue) {
  store.database.execute("UPDATE queues SET state = ? WHERE workspace_id = ? AND uid = ?",
                         {Blob{pack_section("state", queue.state)}, store.workspace, queue.uid});
}

std::optional<StoredQueue> find_queue(Store store, const std::string& uid) {
  const auto state =
      store.database.bytes("SELECT state FROM queues WHERE workspace_id = ? AND uid = ?", {store.workspace, uid});
  if (!state) return std::nullopt;
  return StoredQueue{.uid = uid, .state = SectionReader(*state).get<QueueState>("state")};
}

std::optional<StoredQueue> latest_queue(Store store, RowId suite) {
  const auto uid = store.database.bytes("SELECT uid FROM queues WHERE suite_id = ? ORDER BY id DESC LIMIT 1", {suite});
  return uid ? find_queue(store, *uid) : std::nullopt;
}

std::vector<QueueState> queues_of(Store store, RowId build) {
  std::vector<QueueState> states;
  store.database.query("SELECT state FROM queues WHERE build_id = ?", {build},
                       [&](const Row& row) { states.push_back(SectionReader(row.bytes(0)).get<QueueState>("state")); });
  return states;
}

QueueLayout layout_of(Store store, const StoredQueue& queue) {
  return unpack_sections<QueueLayout>(
      store.database
          .bytes("SELECT layout FROM queue_layouts JOIN queues ON id = queue_id WHERE workspace_id = ? AND uid = ?",
                 {store.workspace, queue.uid})
          .value_or(""));
}

}  // namespace smart_tests
