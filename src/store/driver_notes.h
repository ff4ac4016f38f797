#pragma once

// Stores what a driver remembers from one `run` to the next, such as the tests of each file. The notes only save time,
// so they are not exported, and only those of a suite's latest commands are kept.

#include <string>

#include "base/time.h"
#include "store/store.h"

namespace smart_tests {

void save_driver_notes(Store store, RowId suite, const std::string& command, const std::string& notes, Instant time);
// Gives "" if there are none.
std::string load_driver_notes(Store store, RowId suite, const std::string& command);

}  // namespace smart_tests
