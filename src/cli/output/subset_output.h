#pragma once

// What `subset` and `split-subset` share: their profiles, their bins, and the delivery of an answer.

#include <optional>
#include <vector>

#include "cli/command.h"
#include "runners/profile.h"
#include "select/answer.h"

namespace smart_tests {

// The options --bin, --same-bin and --summary.
std::vector<OptionSpec> bin_options();
// The option --rest, and the other options that shape the output.
std::vector<OptionSpec> output_options();
std::vector<Command> profile_commands();

std::optional<Split> split_of(const Profile& profile, SubsetContext& context);

// Writes the --rest file, and then prints the tests in the form that the runner takes.
void deliver_selectors(const SubsetAnswer& answer, const Profile& profile, SubsetContext& context);

// Gives the context its plan. Throws Error if the profile cannot select its tests.
void adopt_plan(std::shared_ptr<const Plan> ranked, const Profile& profile, SubsetContext& context);

// Returns how much of the plan the answer must hold for `deliver_selectors`.
AnswerDetail wanted_for(const Profile& profile, const SubsetContext& context);

}  // namespace smart_tests
