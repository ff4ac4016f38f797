#pragma once

// Looks up the cases of a plan's slowest files, since the history keeps only the times of whole files.

#include "domain/plan.h"
#include "store/store.h"

namespace smart_tests {

std::vector<SlowFile> slow_files_of(Store store, RowId suite, const Plan& plan);

}  // namespace smart_tests
