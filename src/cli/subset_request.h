#pragma once

// Turns the command line of `subset` or `run` into a request for tests.

#include "execute/context.h"
#include "runners/profile.h"

namespace smart_tests {

std::vector<OptionSpec> selection_options();

// Builds the whole request except its session. A caller that already has the candidates passes them as `listing`.
SubsetRequest request_of(Context& context, const Profile& profile, SubsetContext& names,
                         std::optional<Listing> listing = {});

// Prints the answer to --print-input-snapshot-id.
void print_snapshot(const SubsetAnswer& answer);

}  // namespace smart_tests
