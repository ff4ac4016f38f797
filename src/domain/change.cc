#include "domain/change.h"

#include "base/sorted.h"

namespace smart_tests {

void Change::include(const Change& other) {
  append(paths, other.paths);
  append(deleted, other.deleted);
  append(renames, other.renames);
  sort_unique(paths);
  sort_unique(deleted);
  sort_unique(renames);
}

}  // namespace smart_tests
