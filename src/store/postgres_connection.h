#pragma once

// One connection to PostgreSQL, through libpq. It sends statements and turns failures into exceptions; transactions are
// the job of postgres_database.h.
//
// It keeps no state in the session, because a pooler such as PgBouncer may run each transaction in a different one. So
// it has no named prepared statements, and it sends only startup parameters that PgBouncer accepts.

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/error.h"
#include "store/database.h"

struct pg_conn;
struct pg_result;

namespace smart_tests {

// A statement waited for a lock for longer than PostgreSQL's lock_timeout.
class LockTimeout : public StoreError {
 public:
  using StoreError::StoreError;
};

// Only one thread may use it at a time.
class PostgresConnection {
 public:
  using Result = std::unique_ptr<pg_result, void (*)(pg_result*)>;

  explicit PostgresConnection(std::string url);

  // Drops the connection, and with it any open transaction, and makes a new one.
  void reconnect();

  // Runs statements that have no parameters, in one round trip. Returns the last one's command tag, such as "COMMIT".
  std::string run(const std::string& script);

  // Runs the statement once for each list of parameters, in one round trip. Returns a result for each list.
  std::vector<Result> run_each(std::string_view sql, std::span<const std::vector<Parameter>> lists);

  static void for_each_row(const Result& result, const Database::RowVisitor& visit);

  // True while a transaction is open and none of its statements has failed.
  [[nodiscard]] bool in_transaction() const;

  // Ends any open transaction. If PostgreSQL does not confirm that, it closes the connection, which has the same
  // effect.
  void roll_back() noexcept;

 private:
  void check(const Result& result) const;

  std::string url_;
  std::unique_ptr<pg_conn, void (*)(pg_conn*)> connection_;
};

}  // namespace smart_tests
