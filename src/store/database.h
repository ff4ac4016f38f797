#pragma once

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

namespace smart_tests {

using RowId = std::int64_t;

struct Blob {
  std::string_view bytes;
};

using Parameter = std::variant<std::int64_t, std::string_view, Blob>;
using Parameters = std::initializer_list<Parameter>;

// Valid only during the call that receives it.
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

// The little that the store asks of a database. Values reach SQL only as `?` parameters. Failures are StoreErrors.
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
  // In SQLite's dialect.
  virtual void run_script(const char* sql) = 0;
  virtual bool has_table(std::string_view name) = 0;

  // All or nothing. Readers see one moment; writers of one workspace take turns, and wait for theirs. A transaction
  // inside another is part of it.
  void transact(Access access, RowId workspace, const std::function<void()>& work);

  // `visit` may run other statements, but not this one.
  void query(const char* sql, Parameters parameters, const RowVisitor& visit);
  void execute(const char* sql, Parameters parameters);

  // The first column of the first row.
  std::optional<std::int64_t> integer(const char* sql, Parameters parameters);
  std::optional<std::string> bytes(const char* sql, Parameters parameters);

  // For a statement that ends in `RETURNING id`.
  RowId insert(const char* sql, Parameters parameters);

  // A place for what has been loaded, which is emptied when the transaction ends.
  std::shared_ptr<void>& kept_for_transaction(const std::string& name) { return kept_[name]; }

 private:
  virtual void begin(Access access, RowId workspace) = 0;
  virtual void commit() = 0;
  virtual void roll_back() noexcept = 0;

  bool in_transaction_ = false;
  std::map<std::string, std::shared_ptr<void>> kept_;
};

// Creates the file if need be. ":memory:" gives a database that is gone on close.
std::unique_ptr<Database> open_sqlite(const std::string& path);

// `url` is as libpq takes it. A connection that was lost is made again at the next transaction.
std::unique_ptr<Database> open_postgres(const std::string& url);

}  // namespace smart_tests
