#include "store/triggers.h"

#include <algorithm>

#include "store/stored_json.h"

namespace smart_tests {

void save_trigger(Store store, const Trigger& trigger) {
  const std::int64_t open = std::ranges::any_of(trigger.jobs, &TriggerJob::is_open) ? 1 : 0;
  store.database.execute(
      "INSERT INTO triggers (workspace_id, public_id, created_at, is_open, details) VALUES (?, ?, ?, ?, ?) "
      "ON CONFLICT (workspace_id, public_id) DO UPDATE SET is_open = excluded.is_open, details = excluded.details",
      {store.workspace, trigger.id, trigger.created_at, open, to_json_text(trigger)});
}

std::optional<Trigger> find_trigger(Store store, PublicId id) {
  const auto text = store.database.bytes("SELECT details FROM triggers WHERE workspace_id = ? AND public_id = ?",
                                         {store.workspace, id});
  return text ? std::optional(from_stored_json<Trigger>(*text)) : std::nullopt;
}

std::vector<Trigger> open_triggers(Store store) {
  std::vector<Trigger> triggers;
  store.database.query("SELECT details FROM triggers WHERE workspace_id = ? AND is_open = 1 ORDER BY created_at",
                       {store.workspace},
                       [&](const Row& row) { triggers.push_back(from_stored_json<Trigger>(row.bytes(0))); });
  return triggers;
}

void save_agent(Store store, const AgentCall& call, Instant until, Instant now) {
  store.database.execute("DELETE FROM agents WHERE workspace_id = ? AND (name = ? OR connected_until < ?)",
                         {store.workspace, call.agent, now});
  for (const auto& suite : call.suites) {
    store.database.execute("INSERT INTO agents (workspace_id, name, suite, connected_until) VALUES (?, ?, ?, ?)",
                           {store.workspace, call.agent, suite, until});
  }
}

bool has_agent(Store store, std::string_view suite, Instant now) {
  return store.database
      .integer("SELECT 1 FROM agents WHERE workspace_id = ? AND suite = ? AND connected_until >= ?",
               {store.workspace, suite, now})
      .has_value();
}

}  // namespace smart_tests
