#pragma once

// The store's driver for PostgreSQL, which any number of processes may share.
//
// A writer holds its workspace's advisory lock until its transaction ends. A process that freezes, or loses its
// network, would hold that lock for ever, so a transaction is ended once its client has been silent for the stall
// timeout:
//
// - PostgreSQL ends it by itself if it is idle (idle_in_transaction_session_timeout), or if the client has stopped
//   reading an answer over TCP (tcp_user_timeout).
// - No setting covers a client that stops part of the way through a statement: statement_timeout does not interrupt a
//   wait for the client. So every connection also looks for stalled transactions from time to time, and terminates
//   them.
//
// A healthy process may compute for long between two statements, so a thread sends heartbeats for it meanwhile. A
// connection is never replaced during a transaction, so a process that thaws can only fail, and commits nothing.
//
// Every setting and lock lasts for one transaction, which is what PgBouncer's transaction mode requires.

#include <chrono>
#include <functional>
#include <memory>
#include <string>

#include "base/error.h"
#include "store/database.h"

namespace smart_tests {

// A write transaction did not get its workspace's lock in time. None of its work has run, so it can be tried again.
class WorkspaceBusy : public StoreError {
 public:
  explicit WorkspaceBusy(RowId id) : StoreError("another writer holds the workspace's lock"), workspace(id) {}

  RowId workspace;
};

// Says how long a writer of this workspace may wait for the lock before WorkspaceBusy is thrown. With zero it is thrown
// at once, and the database is not asked.
using LockWait = std::function<std::chrono::milliseconds(RowId workspace)>;

struct PostgresOptions {
  std::chrono::milliseconds stall_timeout = std::chrono::seconds(20);
  LockWait lock_wait;  // If this is null, a writer waits until it has the lock.
};

// `url` is as libpq takes it. A connection that was lost is made again at the next transaction.
std::unique_ptr<Database> open_postgres(const std::string& url, PostgresOptions options);

}  // namespace smart_tests
