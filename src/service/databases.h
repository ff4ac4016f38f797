#pragma once

#include "service/store_service.h"
#include "store/tokens.h"

namespace smart_tests {

constexpr const char* k_embedded_workspace_name = "local/default";

// The file of the embedded store in its folder.
std::string store_file(const std::string& home);

bool is_postgres_url(std::string_view place);

// A PostgreSQL URL, an SQLite file, which is created if need be, or ":memory:". It is brought to the current format.
std::unique_ptr<Database> open_database(const std::string& place);

enum class IfMissing : std::uint8_t { refuse, create };
std::unique_ptr<StoreService> open_workspace(const std::string& place, const std::string& name,
                                             IfMissing if_missing = IfMissing::refuse);

std::vector<std::string> workspaces_in(const std::string& place);

// A copy of one moment of an SQLite store that may be in use.
void back_up(const std::string& file, const std::string& copy);

}  // namespace smart_tests
