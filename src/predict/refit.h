#pragma once

// Keeps a suite's latest training runs, and decides when to fit the suite's own trees again.

#include "predict/history.h"

namespace smart_tests {

void remember_training_run(ProjectModel& model, TrainingRun training_run);

// The next fit is due when `runs_seen` reaches this number.
std::uint32_t next_fit_at(const ProjectModel& model);

bool is_fit_due(const ProjectModel& model);

// Fits new trees if enough training runs have come. It adopts them only if they do no worse on the latest training
// runs, which neither they nor the old trees have seen. Returns false if no fit was due.
//
// It is called before a build is learned, not after, so that a build with many uploads does not fit many times.
bool refit_if_due(ProjectModel& model, const Forest& prior);

// Grows the suite's trees again from its training runs, since they correct the prior that they were fitted on. Returns
// false if it has none.
bool fit_to_another_prior(ProjectModel& model, const Forest& prior);

}  // namespace smart_tests
