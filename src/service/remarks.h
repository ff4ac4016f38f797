#pragma once

// Says why a session's results are not all there: its trigger waits, its worker has died, or it is still at work.

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "domain/queue.h"
#include "domain/trigger.h"
#include "store/sessions.h"

namespace smart_tests {

constexpr std::string_view k_trigger_build = "trigger-";
constexpr std::string_view k_queued = "queued";
constexpr std::string_view k_running = "running";

inline bool is_under_way(std::string_view remark) {
  return remark == k_queued || remark == k_running;
}

// Whether the session only holds a trigger's selection, and an agent has since made a session of its own.
bool is_taken_over(Store store, const StoredSession& stored);

// The remarks on the sessions of one build. They change with time, so they are never stored.
class Remarks {
 public:
  Remarks(Store store, RowId build, const std::string& build_name);

  // Gives "" if there is nothing to say.
  [[nodiscard]] std::string on_session(PublicId session, Instant started_at, bool has_results) const;
  // The remark of a trigger or a queue that matters most.
  [[nodiscard]] std::string on_build() const;
  // The place of the session's worker among those of its queue, from 1.
  [[nodiscard]] std::optional<std::size_t> worker_number(PublicId session) const;

 private:
  std::map<PublicId, std::size_t> worker_numbers_;
  std::vector<std::pair<PublicId, std::string>> known_;
};

}  // namespace smart_tests
