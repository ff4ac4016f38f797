#pragma once

// What `subset` and `split-subset` share: their profiles, their bins, and the delivery of an answer.

#include <optional>
#include <vector>

#include "cli/command.h"
#include "runners/profile.h"
#include "select/answer.h"

namespace smart_tests {

// --bin, --same-bin and --summary.
std::vector<OptionSpec> bin_options();
// --rest, and the other options that shape the output.
std::vector<OptionSpec> output_options();
std::vector<Command> profile_commands();

std::optional<Split> split_of(const Profile& profile, SubsetContext& context);

// Writes --rest, then standard output.
void deliver_selectors(const SubsetAnswer& answer, const Profile& profile, SubsetContext& context);

}  // namespace smart_tests
