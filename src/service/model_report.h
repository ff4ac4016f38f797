#pragma once

// Reports on the state of each suite's model: what it has learned from, and how well its confidence has held.

#include "service/service.h"
#include "store/store.h"

namespace smart_tests {

// Returns a report for every suite that has results, or for the one named. Throws Error if the named suite has none.
std::vector<ModelReport> model_reports(Store store, const ModelQuestion& question);

}  // namespace smart_tests
