#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "domain/session.h"
#include "domain/session_record.h"
#include "store/store.h"

namespace smart_tests {

struct StoredSession {
  RowId id = 0;
  RowId suite = 0;
  RowId build = 0;
  Session session;
};

RowId ensure_suite(Store store, std::string_view name);
std::optional<RowId> find_suite(Store store, std::string_view name);
std::vector<std::string> suite_names(Store store);

// Inserts the session, or replaces the details of the one with its uid.
StoredSession save_session(Store store, RowId build, Session session);

StoredSession load_session(Store store, RowId id);
std::optional<RowId> session_with_id(Store store, PublicId id);
std::optional<RowId> session_with_uid(Store store, std::string_view uid);

// Oldest first, of every suite.
std::vector<StoredSession> sessions_of(Store store, RowId build);
// By suite and flavor label.
std::map<std::pair<std::string, std::string>, std::size_t> count_sessions_by_run(Store store, RowId build);
std::optional<Instant> latest_session_start(Store store, RowId build);

std::size_t session_count(Store store, RowId suite);
// The one whose results came last.
std::optional<PublicId> last_reported_session(Store store, RowId suite);

// Each session since then that has results, without its build or relevance, and the time that its tests took.
void for_each_timed_session(Store store, Instant since, const std::function<void(const Session&, Micros)>& take);

}  // namespace smart_tests
