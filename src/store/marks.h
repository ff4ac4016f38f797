#pragma once

// Stores marks: the tags, quarantine among them, that commands and rules have put on tests.

#include <vector>

#include "domain/mark.h"
#include "store/store.h"

namespace smart_tests {

// Does nothing if the stored mark with the same tag, suite and test was changed later.
void save_mark(Store store, const Mark& mark);
// Includes the marks that have been removed.
std::vector<Mark> all_marks(Store store);

}  // namespace smart_tests
