#pragma once

// The goal that a replay recommends, in the same words for `evaluate` and for the dashboard.

#include <string>

#include "replay/replay.h"

namespace smart_tests {

std::string advice(const Scorecard& card, Feedback feedback);

}  // namespace smart_tests
