#pragma once

// Implements the calls that put tags, such as quarantine, on tests and take them off.

#include <span>
#include <vector>

#include "domain/mark.h"
#include "store/store.h"

namespace smart_tests {

// Both functions set the marks' times themselves. Taking off a mark that is not there throws NotFound.
void add_marks(Store store, std::span<const Mark> marks);
void take_off_marks(Store store, std::span<const Mark> marks);

std::vector<Mark> tags_from_reports(Store store);

}  // namespace smart_tests
