#pragma once

// Opens a database or one of its workspaces, and backs up an SQLite store.

#include "service/store_service.h"
#include "store/postgres_database.h"
#include "store/tokens.h"

namespace smart_tests {

constexpr const char* k_embedded_workspace_name = "local/default";

// The file of the embedded store in its folder.
std::string store_file(const std::string& home);

bool is_postgres_url(std::string_view place);

// Opens a database, and brings it to the current format. `place` is a PostgreSQL URL, ":memory:", or an SQLite file,
// which is created if need be.
// `lock_wait` applies only to PostgreSQL.
std::unique_ptr<Database> open_database(const std::string& place, LockWait lock_wait = nullptr);

enum class IfMissing : std::uint8_t { refuse, create };
std::unique_ptr<StoreService> open_workspace(const std::string& place, const std::string& name,
                                             IfMissing if_missing = IfMissing::refuse);

std::vector<std::string> workspaces_in(const std::string& place);

// Writes a consistent copy of an SQLite store, even while it is in use. Both keep the format that the store has.
void back_up(const std::string& file, const std::string& copy);

}  // namespace smart_tests
