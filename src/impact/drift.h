#pragma once

// Tells how far the code has moved on since the traces were made.

#include <span>

#include "impact/traced_code.h"

namespace smart_tests {

// Whether so much has changed that the traces no longer say what the tests execute.
bool are_outdated(const TracedCode& code);

// The tests whose own code or data has been edited since, apart from edits to the sorted `changed` files.
TestSet stale_tests(const TracedCode& code, std::span<const std::string> changed);

}  // namespace smart_tests
