#pragma once

#include <string>

#include "replay/replay.h"

namespace smart_tests {

// Markdown: what each goal caught and cost, the curve beside the baselines, the misses, and a recommendation.
std::string evaluation_report(const Scorecard& card, Feedback feedback);

}  // namespace smart_tests
