#pragma once

#include <span>

#include "predict/learning.h"
#include "store/catalog.h"

namespace smart_tests {

// Learns a build into the history, and writes what came of it to the log of runs.
void learn_and_log(Store store, RowId altitude_id, RowId build, std::span<const SessionRecord> records,
                   const Learner& learner, History& history, Catalog& catalog);

}  // namespace smart_tests
