#pragma once

// The attempts at a test in one run, with what each of them printed.

#include "server/dashboard/page.h"

namespace smart_tests {

// The values for _attempt.html of the test's last failed attempt in this session's run, or null if none failed.
Json last_failure_in(Visit& visit, PublicId session, const TestPath& test);

}  // namespace smart_tests
