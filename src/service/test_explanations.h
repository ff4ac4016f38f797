#pragma once

// Implements the call that says why a subset took or left the tests that a person names.

#include "service/calls/reports.h"
#include "store/store.h"

namespace smart_tests {

// Throws NotFound if no candidate has such a name.
Explanations explain_tests(Store store, const ExplainQuestion& question);

}  // namespace smart_tests
