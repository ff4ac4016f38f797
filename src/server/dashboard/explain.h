#pragma once

// Shows why a subset took a test or left it, as `explain` does.

#include "domain/json.h"
#include "service/calls/reports.h"

namespace smart_tests {

// The values for _explanation.html.
Json explanation_values(const Explanations& answer);

}  // namespace smart_tests
