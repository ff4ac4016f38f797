#include "store/answers.h"

#include "base/packing.h"

namespace smart_tests {

std::optional<std::string> earlier_answer(Store store, std::string_view request) {
  const auto packed = store.database.bytes("SELECT answer FROM answers WHERE workspace_id = ? AND request = ?",
                                           {store.workspace, request});
  return packed ? std::optional(unpack<std::string>(*packed)) : std::nullopt;
}

void save_answer(Store store, std::string_view request, const std::string& answer, Instant now) {
  store.database.execute("DELETE FROM answers WHERE workspace_id = ? AND given_at < ?",
                         {store.workspace, now - 3'600'000});
  store.database.execute("INSERT INTO answers (workspace_id, request, given_at, answer) VALUES (?, ?, ?, ?)",
                         {store.workspace, request, now, Blob{pack(answer)}});
}

}  // namespace smart_tests
