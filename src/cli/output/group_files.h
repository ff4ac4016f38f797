#pragma once

// Writes a subset as one file for each --group, which is how a pipeline runs only the modules that have selected tests.

#include <span>
#include <vector>

#include "runners/profile.h"
#include "service/calls/selection.h"

namespace smart_tests {

std::vector<OptionSpec> group_options();

void write_group_files(std::span<const GroupPart> groups, const Profile& profile, SubsetContext& context);

}  // namespace smart_tests
