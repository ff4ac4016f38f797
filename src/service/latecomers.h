#pragma once

#include "service/service.h"
#include "store/sessions.h"

namespace smart_tests {

// A frozen ranking lets workers agree, but must not hide a test that has since come to match a strategy, or been tagged
// critical. Such tests join the bins by their names, which leaves the other tests where they were.
void add_latecomers(Store store, const StoredSession& stored, const Plan& ranked, const SubsetRequest& request,
                    SubsetAnswer& answer);

}  // namespace smart_tests
