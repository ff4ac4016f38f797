#include "store/database.h"

#include <utility>

#include "base/error.h"

namespace smart_tests {

void Database::transact(Access access, RowId workspace, const std::function<void()>& work) {
  if (std::exchange(in_transaction_, true)) {
    work();
    return;
  }
  try {
    begin(access, workspace);
    if (check_) check_();
    work();
    commit();
    in_transaction_ = false;
    kept_.clear();
  } catch (...) {
    roll_back();
    in_transaction_ = false;
    kept_.clear();
    throw;
  }
}

void Database::query(const char* sql, Parameters parameters, const RowVisitor& visit) {
  const std::vector<Parameter> list(parameters);
  query_each(sql, {&list, 1}, [&](std::size_t /*index*/, const Row& row) { visit(row); });
}

void Database::execute(const char* sql, Parameters parameters) {
  query(sql, parameters, [](const Row&) {});
}

std::optional<std::int64_t> Database::integer(const char* sql, Parameters parameters) {
  std::optional<std::int64_t> first;
  query(sql, parameters, [&](const Row& row) {
    if (!first) first = row.integer(0);
  });
  return first;
}

std::optional<std::string> Database::bytes(const char* sql, Parameters parameters) {
  std::optional<std::string> first;
  query(sql, parameters, [&](const Row& row) {
    if (!first) first = row.bytes(0);
  });
  return first;
}

RowId Database::insert(const char* sql, Parameters parameters) {
  const auto id = integer(sql, parameters);
  if (!id) throw StoreError("the store did not take a new row");
  return *id;
}

}  // namespace smart_tests
