#include "store/marks.h"

#include "store/stored_json.h"

namespace smart_tests {

void save_mark(Store store, const Mark& mark) {
  store.database.execute(
      "INSERT INTO marks (workspace_id, tag, suite, test, changed_at, details) VALUES (?, ?, ?, ?, ?, ?) "
      "ON CONFLICT (workspace_id, tag, suite, test) DO UPDATE SET changed_at = excluded.changed_at, "
      "details = excluded.details WHERE excluded.changed_at >= marks.changed_at",
      {store.workspace, mark.tag, mark.suite, mark.test, mark.changed_at, to_json_text(mark)});
}

std::vector<Mark> all_marks(Store store) {
  std::vector<Mark> marks;
  store.database.query("SELECT details FROM marks WHERE workspace_id = ? ORDER BY tag, suite, test", {store.workspace},
                       [&](const Row& row) { marks.push_back(from_stored_json<Mark>(row.bytes(0))); });
  return marks;
}

}  // namespace smart_tests
