#pragma once

// The value types that several commands share. Each throws Error.

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/arguments.h"
#include "service/service.h"

namespace smart_tests {

using Pairs = std::vector<std::pair<std::string, std::string>>;

// Every `KEY=VALUE`, or `KEY:VALUE`, given for the option.
Pairs pairs_of(const Arguments& arguments, std::string_view option);

std::optional<Instant> timestamp_of(const Arguments& arguments);

// --session, or the content of its `@FILE`.
SessionName session_of(const Arguments& arguments);
std::string session_text(const SessionName& name);

// `123`, `subset/123`, or `@FILE` with either.
PublicId parse_subset_id(const std::string& text);

// The value, which must be one of `choices`; the first of them if the option is absent.
std::string choice_of(const Arguments& arguments, std::string_view option, const std::vector<std::string>& choices);

// Of --target, --time, --confidence and --similarity, the first that is given.
Goal goal_of(const Arguments& arguments);
std::vector<OptionSpec> goal_options();

}  // namespace smart_tests
