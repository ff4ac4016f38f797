#pragma once

// The report that `evaluate` prints.

#include <string>

#include "replay/replay.h"

namespace smart_tests {

// Returns Markdown that shows what each goal caught and cost, how soon the ranking and the baselines catch breaks, the
// latest misses, and a recommendation.
std::string evaluation_report(const Scorecard& card, Feedback feedback);

}  // namespace smart_tests
