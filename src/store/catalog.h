#pragma once

// Numbers the paths that a suite's results, or its rankings, have named, so that each mention in the store takes only a
// few bytes. Numbers start at 1 and never change. The empty path is 0.

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "domain/test_path.h"
#include "store/store.h"

namespace smart_tests {

// A catalog is valid for one transaction, within which all catalogs of one suite and kind share their content. Paths
// are stored in pieces, and a piece is unpacked only when it is needed.
class Catalog {
 public:
  using Number = std::uint32_t;
  enum class Kind : std::uint8_t { results, candidates };

  Catalog(Store store, RowId suite, Kind kind = Kind::results);

  // Looks up all of these paths, and numbers the new ones in the order given. `number_of` then answers for them without
  // loading the catalog's other paths.
  void add_all(std::span<const TestPath> paths);
  // Returns the path's number. A new path gets the next free one.
  Number number_of(const TestPath& path);
  // Writes the paths that are new since the last call.
  void save();

  [[nodiscard]] Number size() const;
  [[nodiscard]] const TestPath& path(Number number) const;
  [[nodiscard]] std::vector<TestPath> paths() const;
  // For each number, whether the text of its path meets the condition.
  [[nodiscard]] std::vector<bool> numbers_where(const std::function<bool(std::string_view)>& condition) const;

 private:
  struct Content;

  Store store_;
  RowId suite_;
  Kind kind_;
  std::shared_ptr<Content> content_;
};

}  // namespace smart_tests
