#include "service/databases.h"

#include <filesystem>

#include "base/error.h"
#include "base/text.h"
#include "domain/file_names.h"
#include "store/migrations.h"
#include "store/workspaces.h"
#include "system/environment.h"
#include "system/files.h"

namespace smart_tests {
namespace {

PostgresOptions postgres_options(LockWait lock_wait) {
  PostgresOptions options{.lock_wait = std::move(lock_wait)};
  if (const std::string text = environment("SMART_TESTS_STALL_TIMEOUT"); !text.empty()) {
    const auto seconds = parse_integer(text).value_or(0);
    if (seconds < 1 || seconds > 86'400)
      throw Error("SMART_TESTS_STALL_TIMEOUT: '{}' is not a number of seconds from 1 to 86400", text);
    options.stall_timeout = std::chrono::seconds(seconds);
  }
  return options;
}

}  // namespace

std::string store_file(const std::string& home) {
  return home + "/store.sqlite3";
}

bool is_postgres_url(std::string_view place) {
  return place.starts_with("postgres://") || place.starts_with("postgresql://") || place.contains("dbname=") ||
         place.contains("host=") || place.contains("password=");
}

std::unique_ptr<Database> open_database(const std::string& place, LockWait lock_wait) {
  const bool postgres = is_postgres_url(place);
  if (!postgres && place.contains("://")) throw Error("the database must be an SQLite file, or a postgresql:// URL");
  std::error_code error;
  if (const std::string folder(folder_of(place)); !postgres && !folder.empty())
    std::filesystem::create_directories(folder, error);
  if (error) throw StoreError("{}: cannot create the store: {}", folder_of(place), error.message());
  auto database = postgres ? open_postgres(place, postgres_options(std::move(lock_wait))) : open_sqlite(place);
  migrate(*database, postgres ? "the PostgreSQL database" : place);
  return database;
}

std::unique_ptr<StoreService> open_workspace(const std::string& place, const std::string& name, IfMissing if_missing) {
  check_workspace_name(name);
  auto database = open_database(place);
  auto id = find_workspace_id(*database, name);
  if (!id && if_missing == IfMissing::create)
    database->transact(Access::write, 0, [&] { id = ensure_workspace(*database, name); });
  if (!id && name == k_embedded_workspace_name) throw StoreError("the store is damaged: it has lost its workspace");
  if (!id) throw NotFound("there is no workspace {} in this database", name);
  return std::make_unique<StoreService>(std::move(database), *id);
}

std::vector<std::string> workspaces_in(const std::string& place) {
  return workspace_names(*open_database(place));
}

void back_up(const std::string& file, const std::string& copy) {
  if (is_postgres_url(file)) throw Error("back a PostgreSQL database up with pg_dump");
  if (!is_file(file)) throw Error("{}: there is no store here", file);
  if (std::filesystem::exists(copy)) throw Error("{} exists already", copy);
  // The store is not migrated, because a backup from before an upgrade must still open in the earlier version.
  const auto database = open_sqlite(file);
  if (!database->has_table("migrations")) throw Error("{}: there is no store here", file);
  try {
    database->execute("VACUUM INTO ?", {copy});
  } catch (const StoreError& error) {
    std::filesystem::remove(copy);
    throw Error("cannot copy the store to {}: {}", copy, after_last(error.what(), ": "));
  }
}

}  // namespace smart_tests
