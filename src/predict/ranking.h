#pragma once

#include <span>
#include <vector>

#include "domain/build.h"
#include "domain/plan.h"
#include "domain/rules.h"
#include "predict/features.h"
#include "predict/forest.h"

namespace smart_tests {

struct Order {
  std::vector<std::size_t> best_first;  // By share of the chance of a failure, per expected second.
  // By candidate.
  std::vector<double> shares;
  std::vector<float> depths;
};

Order order_of(std::span<const TestPath> candidates, std::span<const Features> features, const Forest& prior,
               const Forest& project);

enum class Reasons : std::uint8_t { omit, give };

struct Planner {
  const Forest& prior;
  const Rules& rules;
  std::span<const TestPath> unloadable;  // Sorted. Candidates that the runner failed to list.
  Reasons reasons = Reasons::give;
};

// The ranking with all that a goal is cut by.
Plan make_plan(const History& history, const Question& question, const Build& build, const Planner& planner);

// Those that its reports have shown. An edit may have taken one off, so then none of them excludes it.
Tags reported_tags(const TestStats* past, const Change& change, const Rules& rules);

}  // namespace smart_tests
