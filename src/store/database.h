#pragma once

// The interface between the store and its two databases, SQLite and PostgreSQL.

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "base/error.h"

namespace smart_tests {

using RowId = std::int64_t;

struct Blob {
  std::string_view bytes;
};

using Parameter = std::variant<std::int64_t, std::string_view, Blob>;
using Parameters = std::initializer_list<Parameter>;

// One row of a query's result. It is valid only during the call that receives it.
class Row {
 public:
  Row() = default;
  Row(const Row&) = delete;
  Row& operator=(const Row&) = delete;
  virtual ~Row() = default;

  [[nodiscard]] virtual std::int64_t integer(int column) const = 0;
  [[nodiscard]] virtual std::string_view bytes(int column) const = 0;
};

enum class Access : std::uint8_t { read, write };

// The database has ended a transaction that could never get its locks. It may succeed if it is tried again.
class Deadlock : public StoreError {
 public:
  using StoreError::StoreError;
};

// A connection to a database. Values reach SQL only as `?` parameters. Failures are thrown as StoreError.
class Database {
 public:
  using RowVisitor = std::function<void(const Row&)>;

  Database() = default;
  Database(const Database&) = delete;
  Database& operator=(const Database&) = delete;
  virtual ~Database() = default;

  // Runs the statement with each list of parameters, in one round trip. `visit` also gets the list's index.
  virtual void query_each(const char* sql, std::span<const std::vector<Parameter>> lists,
                          const std::function<void(std::size_t, const Row&)>& visit) = 0;
  // Runs a script that is written in SQLite's dialect.
  virtual void run_script(const char* sql) = 0;
  virtual bool has_table(std::string_view name) = 0;
  // Waits until no other transaction can act on what it has read from this table. They wait in turn until this one
  // ends.
  virtual void lock_table(std::string_view name) = 0;

  // Runs `work` in a transaction, so all of it takes effect or none. A reader sees one consistent snapshot. Writers of
  // one workspace wait for each other. A transaction inside another is part of the outer one.
  void transact(Access access, RowId workspace, const std::function<void()>& work);
  // Makes `check` the first step of every later transaction. It may throw to refuse the transaction.
  void start_transactions_with(std::function<void()> check) { check_ = std::move(check); }

  // `visit` may run other statements, but not this one.
  void query(const char* sql, Parameters parameters, const RowVisitor& visit);
  void execute(const char* sql, Parameters parameters);

  // These two return the first column of the first row, if there is a row.
  std::optional<std::int64_t> integer(const char* sql, Parameters parameters);
  std::optional<std::string> bytes(const char* sql, Parameters parameters);

  // Runs a statement that ends in `RETURNING id`, and returns that id.
  RowId insert(const char* sql, Parameters parameters);

  // A named slot for caching loaded data. It is emptied when the transaction ends.
  std::shared_ptr<void>& kept_for_transaction(const std::string& name) { return kept_[name]; }

 private:
  virtual void begin(Access access, RowId workspace) = 0;
  virtual void commit() = 0;
  virtual void roll_back() noexcept = 0;

  bool in_transaction_ = false;
  std::function<void()> check_;
  std::map<std::string, std::shared_ptr<void>> kept_;
};

// Creates the file if need be. ":memory:" gives a database that is gone on close.
std::unique_ptr<Database> open_sqlite(const std::string& path);

}  // namespace smart_tests
