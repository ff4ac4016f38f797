#pragma once

#include <span>
#include <vector>

#include "predict/forest.h"
#include "predict/history.h"

namespace smart_tests {

// The same lessons give the same trees, to the bit.

// From the lessons of each of several projects. Large projects count more, but far less than their size.
Forest train_prior(std::span<const std::vector<Lesson>> projects);

// Trees that correct the prior for one suite.
Forest train_on_top(const Forest& prior, std::span<const Lesson> lessons);

// The cross-entropy between the predicted shares and the blame. Lower is better.
double loss_of(const Forest& prior, const Forest& project, std::span<const Lesson> lessons);

}  // namespace smart_tests
