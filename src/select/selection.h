#pragma once

#include "domain/plan.h"

namespace smart_tests {

// Cuts a plan for a goal. The result is empty only if the user has ruled every test out, or allows it.
// Where the evidence does not suffice it is `untrained`, with everything chosen, or a `random_sample`.
Selection select_tests(const Plan& plan, const Policy& policy);

// What `--fallback-mode` makes of a plan that cannot be trusted, and why it cannot.
Selection fall_back(const Plan& plan, const Policy& policy, std::string why);

}  // namespace smart_tests
