#pragma once

// Fits trees to training runs: the prior from many projects, or one suite's own trees. The same training runs always
// give exactly the same trees.

#include <span>
#include <vector>

#include "predict/forest.h"
#include "predict/history.h"

namespace smart_tests {

// Trains a prior on the training runs of several projects. A large project counts more than a small one, but far less
// than in proportion to its size.
Forest train_prior(std::span<const std::vector<TrainingRun>> projects);

// Trains trees that correct the prior for one suite.
Forest train_on_top(const Forest& prior, std::span<const TrainingRun> training_runs);

// The cross-entropy between the predicted shares and the blame. Lower is better.
double loss_of(const Forest& prior, const Forest& project, std::span<const TrainingRun> training_runs);

}  // namespace smart_tests
