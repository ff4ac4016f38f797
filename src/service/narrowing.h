#pragma once

#include <string_view>

#include "service/service.h"
#include "store/sessions.h"

namespace smart_tests {

// The plan with the request's strategies, exclusions and steering applied.
Plan narrowed(Store store, const StoredSession& stored, Plan plan, const SubsetRequest& request);

// With the tags that commands have put on the suite's tests.
Rules with_marks(Store store, Rules rules, std::string_view suite);

}  // namespace smart_tests
