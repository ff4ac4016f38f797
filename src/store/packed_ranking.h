#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "domain/plan.h"
#include "store/catalog.h"

namespace smart_tests {

// A ranking's tests as they are stored. `catalog` is of the suite's candidates.
std::string pack_ranking(std::span<const RankedTest> tests, Catalog& catalog);
std::vector<RankedTest> unpack_ranking(std::string_view packed, const Catalog& catalog);

}  // namespace smart_tests
