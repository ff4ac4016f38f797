#pragma once

// Applies a request's strategies and steering to a ranked plan, with the facts that they need from the store.

#include <string_view>

#include "service/service.h"
#include "store/sessions.h"

namespace smart_tests {

// Returns the plan with the request's strategies, exclusions and steering applied.
Plan steered_plan(Store store, const StoredSession& stored, Plan plan, const SubsetRequest& request);

// Returns the rules with the tags added that marks have put on the suite's tests.
Rules with_marks(Store store, Rules rules, std::string_view suite);

}  // namespace smart_tests
