// The store's driver for SQLite. The file is in WAL mode, so readers never wait, and there is one writer at a time.

#include <sqlite3.h>

#include <mutex>
#include <unordered_map>

#include "base/error.h"
#include "store/database.h"

namespace smart_tests {
namespace {

// A writer waits this long for another process, which is enough for a queue of large uploads or one large import.
constexpr int k_busy_timeout_ms = 10 * 60 * 1000;

class SqliteRow final : public Row {
 public:
  explicit SqliteRow(sqlite3_stmt* statement) : statement_(statement) {}

  [[nodiscard]] std::int64_t integer(int column) const override { return sqlite3_column_int64(statement_, column); }

  [[nodiscard]] std::string_view bytes(int column) const override {
    const auto* start = static_cast<const char*>(sqlite3_column_blob(statement_, column));
    return {start, static_cast<std::size_t>(sqlite3_column_bytes(statement_, column))};
  }

 private:
  sqlite3_stmt* statement_;
};

// An empty view may hold a null pointer, which SQLite would bind as NULL instead of an empty value.
const char* non_null_data(std::string_view bytes) {
  return bytes.empty() ? "" : bytes.data();
}

int bind(sqlite3_stmt* statement, int index, std::int64_t number) {
  return sqlite3_bind_int64(statement, index, number);
}

int bind(sqlite3_stmt* statement, int index, std::string_view text) {
  return sqlite3_bind_text64(statement, index, non_null_data(text), text.size(), SQLITE_STATIC, SQLITE_UTF8);
}

int bind(sqlite3_stmt* statement, int index, Blob blob) {
  return sqlite3_bind_blob64(statement, index, non_null_data(blob.bytes), blob.bytes.size(), SQLITE_STATIC);
}

class SqliteDatabase final : public Database {
 public:
  explicit SqliteDatabase(std::string path) : path_(std::move(path)) {
    sqlite3* opened = nullptr;
    const int status = sqlite3_open(path_.c_str(), &opened);
    connection_.reset(opened);
    check(status);
    sqlite3_busy_timeout(opened, k_busy_timeout_ms);
    // The busy timeout does not apply while several processes switch a new file to WAL mode, so this retries by itself.
    int switched = SQLITE_BUSY;
    for (int waited = 0; switched == SQLITE_BUSY && waited < k_busy_timeout_ms;) {
      switched = sqlite3_exec(opened, "PRAGMA journal_mode = WAL", nullptr, nullptr, nullptr);
      if (switched == SQLITE_BUSY) waited += sqlite3_sleep(5);
    }
    check(switched);
    // The cache has 512 KiB. Most of what is read is large blobs, once each, and the system caches the file anyway.
    run_script("PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON; PRAGMA cache_size = -512");
  }

  void query_each(const char* sql, std::span<const std::vector<Parameter>> lists,
                  const std::function<void(std::size_t, const Row&)>& visit) override {
    for (std::size_t list = 0; list < lists.size(); ++list) {
      const Statement statement(prepared(sql), sqlite3_reset);
      int index = 0;
      for (const auto& parameter : lists[list]) {
        check(std::visit([&](auto value) { return bind(statement.get(), ++index, value); }, parameter));
      }
      const SqliteRow row(statement.get());
      int status = sqlite3_step(statement.get());
      for (; status == SQLITE_ROW; status = sqlite3_step(statement.get())) visit(list, row);
      if (status != SQLITE_DONE) check(status);
    }
  }

  void run_script(const char* sql) override { check(sqlite3_exec(connection_.get(), sql, nullptr, nullptr, nullptr)); }

  bool has_table(std::string_view name) override {
    return integer("SELECT 1 FROM sqlite_schema WHERE type = 'table' AND name = ?", {name}).has_value();
  }

  // A writer already excludes all other writers, and a reader keeps the snapshot with which it began.
  void lock_table(std::string_view /*name*/) override {}

 private:
  void begin(Access access, RowId /*workspace*/) override {
    // SQLite makes a waiting writer sleep and poll. Threads of one process queue on a mutex, which wakes them at once.
    static std::mutex writers;
    if (access == Access::write && path_ != ":memory:") write_lock_ = std::unique_lock(writers);
    run_script(access == Access::write ? "BEGIN IMMEDIATE" : "BEGIN");
  }

  void commit() override {
    run_script("COMMIT");
    write_lock_ = {};
  }

  void roll_back() noexcept override {
    sqlite3_exec(connection_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
    write_lock_ = {};
  }

  using Statement = std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)>;

  void check(int status) const {
    if (status != SQLITE_OK) throw StoreError("{}: {}", path_, sqlite3_errmsg(connection_.get()));
  }

  sqlite3_stmt* prepared(const char* sql) {
    if (const auto known = statements_.find(sql); known != statements_.end()) return known->second.get();
    sqlite3_stmt* statement = nullptr;
    check(sqlite3_prepare_v2(connection_.get(), sql, -1, &statement, nullptr));
    statements_.emplace(sql, Statement(statement, sqlite3_finalize));
    return statement;
  }

  std::string path_;
  std::unique_lock<std::mutex> write_lock_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection_{nullptr, sqlite3_close};
  // The SQL is always a string literal, so its address identifies the statement.
  std::unordered_map<const char*, Statement> statements_;
};

}  // namespace

std::unique_ptr<Database> open_sqlite(const std::string& path) {
  return std::make_unique<SqliteDatabase>(path);
}

}  // namespace smart_tests
