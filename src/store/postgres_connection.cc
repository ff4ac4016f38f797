#include "store/postgres_connection.h"

#include <endian.h>
#include <libpq-fe.h>

#include <array>
#include <deque>

#include "base/late_library.h"
#include "base/text.h"
#include "base/unicode.h"

namespace smart_tests {
namespace {

constexpr const char* k_library = "libpq.so.5";

constexpr Oid k_bytea = 17;
constexpr Oid k_int8 = 20;
constexpr Oid k_text = 25;

// A named statement would outlive its transaction, which PgBouncer's transaction mode does not allow. PostgreSQL
// therefore plans each statement anew. The four commands of one CI job cost it 20 to 26 ms of CPU on two shared cores,
// for 200 to 5,000 tests.
constexpr const char* k_unnamed_statement = "";
constexpr int k_binary_format = 1;

class PostgresRow final : public Row {
 public:
  PostgresRow(const PGresult* result, int row) : result_(result), row_(row) {}

  // Integers of every width arrive in big-endian order. NULL has no bytes, so it reads as 0, as it does in SQLite.
  [[nodiscard]] std::int64_t integer(int column) const override {
    const auto value = bytes(column);
    std::uint64_t number = !value.empty() && (value.front() & 0x80) != 0 ? ~std::uint64_t{0} : 0;
    for (const unsigned char byte : value) number = number << 8 | byte;
    return static_cast<std::int64_t>(number);
  }

  [[nodiscard]] std::string_view bytes(int column) const override {
    return {LATE(PQgetvalue)(result_, row_, column),
            static_cast<std::size_t>(LATE(PQgetlength)(result_, row_, column))};
  }

 private:
  const PGresult* result_;
  int row_;
};

// A statement's parameters in PostgreSQL's binary format, laid out as the parallel arrays that libpq takes.
class BinaryParameters {
 public:
  std::vector<Oid> types;
  std::vector<const char*> starts;
  std::vector<int> lengths;

  explicit BinaryParameters(std::span<const Parameter> list) {
    for (const auto& parameter : list) std::visit(*this, parameter);
  }

  void operator()(std::int64_t number) {
    const std::uint64_t big_endian = htobe64(static_cast<std::uint64_t>(number));
    add(k_int8, buffers_.emplace_back(reinterpret_cast<const char*>(&big_endian), sizeof big_endian));
  }

  // PostgreSQL refuses text with a NUL or with invalid UTF-8, which a file name may contain, so both are replaced.
  void operator()(std::string_view text) {
    add(k_text, buffers_.emplace_back(replace_all(valid_utf8(text), std::string_view("\0", 1), "\uFFFD")));
  }

  void operator()(Blob blob) { add(k_bytea, blob.bytes); }

 private:
  void add(Oid type, std::string_view bytes) {
    types.push_back(type);
    starts.push_back(bytes.empty() ? "" : bytes.data());
    lengths.push_back(static_cast<int>(bytes.size()));
  }

  std::deque<std::string> buffers_;
};

// The store writes each parameter as `?`, where PostgreSQL needs $1, $2 and so on.
std::string with_numbered_parameters(std::string_view sql) {
  std::string numbered;
  int count = 0;
  for (const char letter : sql) {
    if (letter == '?') {
      numbered += fmt::format("${}", ++count);
    } else {
      numbered += letter;
    }
  }
  return numbered;
}

[[noreturn]] void fail(std::string_view message) {
  throw StoreError("PostgreSQL: {}", trim(before_first(message, "\n")));
}

}  // namespace

PostgresConnection::PostgresConnection(std::string url) : url_(std::move(url)), connection_(nullptr, LATE(PQfinish)) {
  // The URL is checked here because libpq's own message would quote it, including the password.
  const std::unique_ptr<PQconninfoOption, void (*)(PQconninfoOption*)> parsed(
      LATE(PQconninfoParse)(url_.c_str(), nullptr), LATE(PQconninfoFree));
  if (!parsed) throw Error("the database's URL is not one that PostgreSQL takes, such as postgresql://user@host/name");
  reconnect();
}

void PostgresConnection::reconnect() {
  // The URL, in `dbname`, overrides the settings before it. The TCP settings act on our own socket: without keepalives,
  // a thread that waits for an answer would notice a lost network only after two hours.
  const std::array<const char*, 8> names{"connect_timeout",     "fallback_application_name",
                                         "tcp_user_timeout",    "keepalives_idle",
                                         "keepalives_interval", "dbname",
                                         "client_encoding",     nullptr};
  const std::array<const char*, 8> values{"5", "smart-tests", "30000", "15", "5", url_.c_str(), "UTF8", nullptr};
  connection_.reset();
  connection_.reset(LATE(PQconnectdbParams)(names.data(), values.data(), 1));
  if (LATE(PQstatus)(connection_.get()) != CONNECTION_OK) fail(LATE(PQerrorMessage)(connection_.get()));
  LATE(PQsetNoticeProcessor)(connection_.get(), [](void* /*context*/, const char* /*notice*/) {}, nullptr);
}

std::string PostgresConnection::run(const std::string& script) {
  const Result result(LATE(PQexec)(connection_.get(), script.c_str()), LATE(PQclear));
  check(result);
  return LATE(PQcmdStatus)(result.get());
}

std::vector<PostgresConnection::Result> PostgresConnection::run_each(std::string_view sql,
                                                                     std::span<const std::vector<Parameter>> lists) {
  if (lists.empty()) return {};
  PGconn* connection = connection_.get();
  const auto count = static_cast<int>(lists.front().size());
  const std::vector<int> formats(lists.front().size(), k_binary_format);

  // The statement is parsed and run before a single Sync message, so a pooler cannot switch sessions in between.
  bool sent = LATE(PQenterPipelineMode)(connection) == 1;
  for (const auto& list : lists) {
    const BinaryParameters parameters(list);
    if (&list == &lists.front())
      sent = sent && LATE(PQsendPrepare)(connection, k_unnamed_statement, with_numbered_parameters(sql).c_str(), count,
                                         parameters.types.data()) == 1;
    sent = sent && LATE(PQsendQueryPrepared)(connection, k_unnamed_statement, count, parameters.starts.data(),
                                             parameters.lengths.data(), formats.data(), k_binary_format) == 1;
  }
  if (!sent || LATE(PQpipelineSync)(connection) != 1) fail(LATE(PQerrorMessage)(connection));

  // All results are read before any is checked, so that the connection is ready for a rollback.
  const auto next_result = [&] {
    Result result(LATE(PQgetResult)(connection), LATE(PQclear));
    LATE(PQclear)(LATE(PQgetResult)(connection));  // libpq ends each command's results with a null.
    return result;
  };
  const Result parsed = next_result();
  std::vector<Result> results;
  results.reserve(lists.size());
  while (results.size() < lists.size()) results.push_back(next_result());
  LATE(PQclear)(LATE(PQgetResult)(connection));  // This one answers the Sync.
  LATE(PQexitPipelineMode)(connection);

  check(parsed);
  for (const auto& result : results) check(result);
  return results;
}

void PostgresConnection::for_each_row(const Result& result, const Database::RowVisitor& visit) {
  for (int row = 0; row < LATE(PQntuples)(result.get()); ++row) visit(PostgresRow(result.get(), row));
}

bool PostgresConnection::in_transaction() const {
  return LATE(PQtransactionStatus)(connection_.get()) == PQTRANS_INTRANS;
}

void PostgresConnection::roll_back() noexcept {
  const auto is_idle = [&] { return LATE(PQtransactionStatus)(connection_.get()) == PQTRANS_IDLE; };
  if (!is_idle()) LATE(PQclear)(LATE(PQexec)(connection_.get(), "ROLLBACK"));
  if (!is_idle()) connection_.reset();
}

void PostgresConnection::check(const Result& result) const {
  if (!result) fail(LATE(PQerrorMessage)(connection_.get()));
  const auto status = LATE(PQresultStatus)(result.get());
  if (status == PGRES_COMMAND_OK || status == PGRES_TUPLES_OK) return;
  const std::string_view message = before_first(LATE(PQresultErrorMessage)(result.get()), "\n");
  const char* field = LATE(PQresultErrorField)(result.get(), PG_DIAG_SQLSTATE);
  const std::string_view code = field != nullptr ? field : "";
  // Classes 22 and 54 blame the value, such as a name that is too long for an index, so a retry would not help.
  if (code.starts_with("22") || code.starts_with("54")) throw Error("PostgreSQL cannot keep this: {}", message);
  if (code == "55P03") throw LockTimeout("PostgreSQL: {}", message);
  if (code == "40P01") throw Deadlock("PostgreSQL: {}", message);
  fail(message);
}

}  // namespace smart_tests
