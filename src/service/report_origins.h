#pragma once

#include <span>

#include "service/service.h"

namespace smart_tests {

// Settles where each report of an upload stands among those that its session has already.
//
// A report that comes without the number of its upload gets the next one, or that of the upload which it continues. One
// whose results are in the session already, but which is from a later run, gets a digest of its own: a test may fail
// alike before and after a pass, and then it has not ended with a pass.
void place_reports(Upload& upload, std::span<const Report> recorded);

}  // namespace smart_tests
