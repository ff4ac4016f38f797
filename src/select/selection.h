#pragma once

// Chooses the tests of a plan that meet a goal: a confidence, a time budget or a similarity.

#include "domain/plan.h"

namespace smart_tests {

// Cuts a plan for a goal. The result is empty only if the user has ruled every test out, or allows an empty one. If the
// evidence is not enough, the basis is `untrained`, with every test chosen, or `random_sample`.
Selection select_tests(const Plan& plan, const Policy& policy);

// Selects as `--fallback-mode` says, for a plan that cannot be trusted. `why` becomes the explanation.
Selection fall_back(const Plan& plan, const Policy& policy, std::string why);

}  // namespace smart_tests
