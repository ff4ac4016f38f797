#pragma once

// Turns a run into training data. A change is blamed only for failures that it can have caused.

#include <optional>
#include <span>

#include "predict/features.h"

namespace smart_tests {

// When nearly everything fails, the cause is the build or the machine, and says nothing of any one test.
bool is_mass_failure(const Run& run);

// Whether the test failed now, and had failed neither just before nor on the code that the change starts from.
bool is_newly_broken(const TestOutcome& result, const Features& test);

// Samples a training run from a run, or returns nothing if it has no failure to learn from. `features` and `results`
// are parallel to `candidates`, which include the run's tests. Flakes and skipped tests are left out. `seed` decides
// which tests are sampled.
std::optional<TrainingRun> training_run_of(const Run& run, std::span<const TestPath> candidates,
                                           const FeatureTable& features, std::span<const TestOutcome* const> results,
                                           std::uint64_t seed);

}  // namespace smart_tests
