#pragma once

#include <span>
#include <vector>

#include "domain/mark.h"
#include "store/store.h"

namespace smart_tests {

// These set the times. To take off a mark that is not there is an Error.
void add_marks(Store store, std::span<const Mark> marks);
void take_off_marks(Store store, std::span<const Mark> marks);

std::vector<Mark> tags_from_reports(Store store);

}  // namespace smart_tests
