#pragma once

// Tells a test's own failure or skip from one that a hook, a fixture or another test has caused. A quarantine excuses
// only the first kind.

#include <string_view>

#include "domain/report.h"

namespace smart_tests {

// Few formats have a field for the cause, but runners name it in fixed words: in the name of a made-up case, in a
// message, or in a stack frame. Returns the result's own cause if there are no such words.
Cause cause_in_words(std::string_view case_name, const CaseResult& result);

}  // namespace smart_tests
