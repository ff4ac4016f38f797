#pragma once

#include <vector>

#include "domain/mark.h"
#include "store/store.h"

namespace smart_tests {

// Unless the same tag on the same tests has been changed later.
void save_mark(Store store, const Mark& mark);
// With those that were taken off.
std::vector<Mark> all_marks(Store store);

}  // namespace smart_tests
