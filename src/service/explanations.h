#pragma once

// Keeps what a ranking was made from, and puts it into words for those who ask. `subset` itself makes no reasons, since
// nobody reads most of them.

#include <map>

#include "domain/plan.h"
#include "predict/clues.h"
#include "store/store.h"

namespace smart_tests {

// Stores the clues and trees behind a plan. `project` holds the suite's own trees, as they were for this ranking.
void save_clues(Store store, RowId suite, const Plan& plan, const Clues& clues, const Forest& project);

// The reason for each of these tests.
std::vector<std::string> reasons_for(Store store, const Plan& plan, std::span<const Rank> ranks);

// Returns a copy of the plan in which every test has its reason, and which needs no stored clues.
Plan with_reasons(Store store, Plan plan);

// Applies `with_reasons` to the plans of these subsets. Subsets that shared a plan still share one.
void add_reasons(Store store, std::span<Subset* const> subsets);

}  // namespace smart_tests
