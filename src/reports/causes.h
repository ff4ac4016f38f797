#pragma once

#include <string_view>

#include "domain/report.h"

namespace smart_tests {

// Few formats have a field for the cause of a failure or a skip, but runners name it in their own fixed words: in the
// name of a made-up case, in a message, or in a frame of the stack. Gives the result's own cause if they say nothing.
Cause cause_in_words(std::string_view case_name, const CaseResult& result);

}  // namespace smart_tests
