#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include "domain/test_path.h"
#include "store/store.h"

namespace smart_tests {

// The paths that a suite's results, or its rankings, have named. They are numbered from 1, so that each mention takes a
// few bytes. It is valid for one transaction, within which all objects of one suite and kind share their content.
class Catalog {
 public:
  using Number = std::uint32_t;
  enum class Kind : std::uint8_t { results, candidates };

  Catalog(Store store, RowId suite, Kind kind = Kind::results);

  // Gives a new path the next number. The empty path is 0.
  Number number_of(const TestPath& path);
  // Writes the paths that are new since the last call.
  void save();

  [[nodiscard]] std::vector<TestPath> paths() const;
  [[nodiscard]] Number size() const;
  [[nodiscard]] std::string_view text(Number number) const;
  [[nodiscard]] TestPath path(Number number) const { return TestPath::from_canonical(text(number)); }

 private:
  struct Content;

  Store store_;
  RowId suite_;
  Kind kind_;
  std::shared_ptr<Content> content_;
};

}  // namespace smart_tests
