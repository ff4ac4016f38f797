#pragma once

// Says which rule or cut took a test into a subset, or left it out. predict/reasons.h says why it has its rank.

#include <string>

#include "domain/plan.h"

namespace smart_tests {

// Many tests share each of these texts, so a report can count them.
std::string why_left_out(const Subset& subset, Rank rank);
// `is_for_the_goal` is false for a test that was added after the goal had been met.
std::string why_taken(const Subset& subset, Rank rank, bool is_for_the_goal);

// Such as "fallback" or "random sample" for a subset that was not chosen for the change. Otherwise it is empty.
std::string_view basis_label(Basis basis);

}  // namespace smart_tests
