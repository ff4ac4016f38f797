#pragma once

#include "service/service.h"
#include "store/store.h"

namespace smart_tests {

// For every suite that has results, or for the one named. A named suite that has none is an Error.
std::vector<ModelReport> model_reports(Store store, const ModelQuestion& question);

}  // namespace smart_tests
