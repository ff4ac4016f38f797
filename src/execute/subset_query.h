#pragma once

// Asks the service for the tests to run, with the change as the checkout shows it now. `subset` and `run` share this.

#include "execute/context.h"
#include "runners/profile.h"

namespace smart_tests {

// If the store cannot be used, the answer is a fallback made from the request's own candidates. A dry run returns
// nothing. `session` is filled in if the session could be looked up.
std::optional<SubsetAnswer> obtain_subset(Context& context, const Profile& profile, SubsetRequest request,
                                          Session& session);

}  // namespace smart_tests
