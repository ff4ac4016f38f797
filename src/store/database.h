#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

namespace smart_tests {

using RowId = std::int64_t;

struct Blob {
  std::string_view bytes;
};

using Parameters = std::initializer_list<std::variant<std::int64_t, std::string_view, Blob>>;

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

  // `visit` may run other statements, but not this one.
  virtual void query(const char* sql, Parameters parameters, const RowVisitor& visit) = 0;
  virtual void run_script(const char* sql) = 0;
  virtual bool has_table(std::string_view name) = 0;

  // All or nothing. Readers see one moment; writers take turns, and wait for theirs.
  virtual void transact(Access access, const std::function<void()>& work) = 0;

  void execute(const char* sql, Parameters parameters);

  // The first column of the first row.
  std::optional<std::int64_t> integer(const char* sql, Parameters parameters);
  std::optional<std::string> bytes(const char* sql, Parameters parameters);

  // For a statement that ends in `RETURNING id`.
  RowId insert(const char* sql, Parameters parameters);
};

// Creates the file if need be. ":memory:" gives a database that is gone on close.
std::unique_ptr<Database> open_sqlite(const std::string& path);

}  // namespace smart_tests
