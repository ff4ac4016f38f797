#pragma once

// Adds tests to a subset whose ranking was frozen earlier.
//
// A frozen ranking lets workers agree, but must not hide a test that has since come to match a strategy, or been tagged
// critical. Such tests join the bins by their names, which leaves the other tests where they were.

#include "service/service.h"
#include "store/sessions.h"

namespace smart_tests {

void add_late_matches(Store store, const StoredSession& stored, const Plan& ranked, const SubsetRequest& request,
                      SubsetAnswer& answer);

}  // namespace smart_tests
