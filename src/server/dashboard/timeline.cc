#include "server/dashboard/timeline.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/text.h"
#include "server/dashboard/links.h"

namespace smart_tests {

Json timeline_of(const QueueReport& queue, PublicId session) {
  const QueueState& state = queue.state;
  const auto end_of = [&](const QueueBatch& batch) {
    return batch.state == BatchState::leased ? state.clock : std::max(batch.taken_at, batch.ended_at);
  };
  Micros length = 1;
  for (const auto& batch : state.batches) length = std::max(length, end_of(batch));
  const auto percent = [&](Micros time) { return fmt::format("{:.2f}", 100 * seconds_of(time) / seconds_of(length)); };

  constexpr std::array k_workers{"Running", "Waiting", "Finished", "Died", "Cancelled"};
  constexpr std::array k_batches{"still running", "passed", "failed", "given back"};
  Json rows = Json::array();
  for (const auto& worker : state.workers) {
    rows.push_back({{"name", fmt::format("Worker {}", rows.size() + 1)},
                    {"job", worker.job},
                    {"href", session_href(worker.session)},
                    {"is_this", worker.session == session},
                    {"state", k_workers.at(static_cast<std::size_t>(worker.state))},
                    {"count", 0},
                    {"batches", Json::array()}});
  }
  for (const auto& batch : state.batches) {
    const std::size_t tests = list_of(batch.places).size();
    const auto kind = static_cast<std::size_t>(batch.state);
    Json& row = rows.at(batch.worker);
    row["count"] = row["count"].get<std::size_t>() + tests;
    // A batch that was lost at once must still be seen.
    row["batches"].push_back(
        {{"from", percent(std::min(batch.taken_at, length * 99 / 100))},
         {"width", percent(std::max(length / 100, end_of(batch) - batch.taken_at))},
         {"kind", k_batch_state_names.at(kind)},
         {"text", fmt::format("{}, from {} to {}: {}", counted(tests, "test"), format_duration(batch.taken_at),
                              format_duration(end_of(batch)), k_batches.at(kind))}});
  }
  return {{"workers", std::move(rows)}, {"length", format_duration(length)}, {"advice", queue.advice}};
}

}  // namespace smart_tests
