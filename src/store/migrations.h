#pragma once

// Creates the store's tables, and upgrades a database that an older version wrote.

#include <string_view>

#include "store/database.h"

namespace smart_tests {

// Brings the database to the current format, or throws Error if a newer version wrote it. `name` is for that message.
// If a newer version migrates the database later on, every transaction of this connection throws StoreError.
void migrate(Database& database, std::string_view name);

}  // namespace smart_tests
