#pragma once

// Parses the kinds of option values that several commands share. A bad value throws Error.

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/arguments.h"
#include "health/periods.h"
#include "service/service.h"

namespace smart_tests {

using Pairs = std::vector<std::pair<std::string, std::string>>;

// Every `KEY=VALUE`, or `KEY:VALUE`, given for the option.
Pairs pairs_of(const Arguments& arguments, std::string_view option);

std::optional<Instant> timestamp_of(const Arguments& arguments);

// Returns the session that --session names, either directly or through `@FILE`.
SessionName session_of(const Arguments& arguments);
std::string session_text(const SessionName& name);

// Returns the period from --days or --month.
Period period_of(const Arguments& arguments);

// Accepts `123`, `subset/123`, or `@FILE` for a file that holds either.
PublicId parse_subset_id(const std::string& text);

// Returns the option's value, which must be one of `choices`. The first choice is the default.
std::string choice_of(const Arguments& arguments, std::string_view option, const std::vector<std::string>& choices);

// Returns the goal from --target, --time, --confidence or --similarity. If several are given, the earliest in this list
// counts.
Goal goal_of(const Arguments& arguments);
std::vector<OptionSpec> goal_options();

}  // namespace smart_tests
