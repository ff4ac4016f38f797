#pragma once

#include "cli/context.h"
#include "runners/profile.h"

// What `subset` and `run` share: from the command line to an answer.
namespace smart_tests {

std::vector<OptionSpec> selection_options();

// All but the session. `listing` is for a caller that has the candidates already.
SubsetRequest request_of(Context& context, const Profile& profile, SubsetContext& names,
                         std::optional<Listing> listing = {});

// Falls back if the store cannot be used. Nothing in a dry run. It fills in `session` as far as it gets.
std::optional<SubsetAnswer> obtain_subset(Context& context, const Profile& profile, SubsetRequest request,
                                          Session& session);

// For --print-input-snapshot-id.
void print_snapshot(const SubsetAnswer& answer);

}  // namespace smart_tests
