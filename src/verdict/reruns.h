#pragma once

// Works out which job of a later CI attempt replaces which job of an earlier one.

#include <vector>

#include "verdict/workers.h"

namespace smart_tests {

// Sets `rerun` for each worker whose job CI has run again. A worker takes the place of at most one other, because some
// CI systems give all the legs and shards of a matrix the same name.
void match_reruns(const Sessions& sessions, const std::vector<Batch>& batches, std::vector<Worker>& workers);

}  // namespace smart_tests
