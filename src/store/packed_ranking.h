#pragma once

// Packs the tests of a plan into a blob, with one section for each field, and unpacks them again.

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "domain/plan.h"
#include "store/catalog.h"

namespace smart_tests {

// `catalog` must be the suite's catalog of candidates. New paths are added to it.
std::string pack_ranking(std::span<const RankedTest> tests, Catalog& catalog);
// Unpacks only the catalog numbers of the tests' paths, best first.
std::vector<Catalog::Number> numbers_in_ranking(std::string_view packed);
std::vector<RankedTest> unpack_ranking(std::string_view packed, const Catalog& catalog);

}  // namespace smart_tests
