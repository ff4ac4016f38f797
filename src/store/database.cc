#include "store/database.h"

#include "base/error.h"

namespace smart_tests {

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
