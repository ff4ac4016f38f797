#pragma once

// Stores test suites and their sessions.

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
// Gives a stored session the public id that `session` has.
void renumber_session(Store store, RowId id, Session session);

StoredSession load_session(Store store, RowId id);
std::optional<RowId> session_with_id(Store store, PublicId id);
std::optional<RowId> session_with_uid(Store store, std::string_view uid);

// The build's sessions of every suite, oldest first. A build may have hundreds, so they are loaded without the
// relevance of their changes; `load_scores` loads that, and their evidence.
std::vector<StoredSession> sessions_of(Store store, RowId build);
void load_scores(Store store, RowId session, Change& change);
// Counts the build's sessions for each pair of suite name and flavor label.
std::map<std::pair<std::string, std::string>, std::size_t> count_sessions_by_run(Store store, RowId build);
std::optional<Instant> latest_session_start(Store store, RowId build);

std::size_t session_count(Store store, RowId suite);
// The session whose results were uploaded last.
std::optional<PublicId> last_reported_session(Store store, RowId suite);

// Calls `take` for each session with results that started at or after `since`, with the time that its tests took. The
// session comes without its build or relevance.
void for_each_timed_session(Store store, Instant since, const std::function<void(const Session&, Micros)>& take);

}  // namespace smart_tests
