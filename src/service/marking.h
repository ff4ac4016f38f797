#pragma once

// Implements the calls that put tags, such as quarantine, on tests and take them off.

#include <span>
#include <vector>

#include "domain/mark.h"
#include "service/calls/health.h"
#include "store/store.h"

namespace smart_tests {

// Both functions set the marks' times themselves. Taking off a mark that is not there throws NotFound.
void add_marks(Store store, std::span<const Mark> marks);
void take_off_marks(Store store, std::span<const Mark> marks);

// `suite` is empty for every suite.
PatternCheck check_test_pattern(Store store, const std::string& suite, const std::string& pattern);

std::vector<Mark> tags_from_reports(Store store);

}  // namespace smart_tests
