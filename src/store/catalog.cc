#include "store/catalog.h"

#include "base/error.h"
#include "base/packing.h"

namespace smart_tests {

Catalog::Catalog(Store store, RowId suite) : store_(store), suite_(suite) {
  store.database.query("SELECT paths FROM tests WHERE suite_id = ? ORDER BY first_number", {suite},
                       [&](const Row& row) {
                         for (auto& path : unpack<std::vector<TestPath>>(row.bytes(0)))
                           paths_.push_back(std::move(path));
                       });
  saved_ = paths_.size();
}

Catalog::Number Catalog::number_of(const TestPath& path) {
  if (numbers_.empty()) {
    numbers_.reserve(paths_.size());
    for (Number number = 0; number < paths_.size(); ++number) numbers_.emplace(paths_[number].text(), number);
  }
  if (const auto known = numbers_.find(path.text()); known != numbers_.end()) return known->second;
  const auto number = static_cast<Number>(paths_.size());
  numbers_.emplace(paths_.emplace_back(path).text(), number);
  return number;
}

void Catalog::save() {
  if (saved_ == paths_.size()) return;
  const auto first = static_cast<std::int64_t>(saved_);
  const std::string packed = pack(std::vector<TestPath>(paths_.begin() + first, paths_.end()));
  store_.database.execute("INSERT INTO tests (suite_id, first_number, paths) VALUES (?, ?, ?)",
                          {suite_, first, Blob{packed}});
  saved_ = paths_.size();
}

const TestPath& Catalog::path(Number number) const {
  if (number >= paths_.size()) throw StoreError("the store holds a result of an unknown test");
  return paths_[number];
}

}  // namespace smart_tests
