#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "domain/plan.h"
#include "domain/rules.h"
#include "predict/model.h"

namespace smart_tests {

enum class Reasons : std::uint8_t { omit, give };

// Best first: urgent tests, then the others, each by failure probability per expected second.
std::vector<RankedTest> rank_tests(const History& history, const Question& question, const Model& model,
                                   Reasons reasons);

// The ranking with all that a goal is cut by. `unloadable` (sorted) are candidates that the runner failed to list.
Plan make_plan(const History& history, const Question& question, const Build& build, const Rules& rules,
               std::span<const TestPath> unloadable, const Model& model);

}  // namespace smart_tests
