#pragma once

// Decides what a run may teach. A change is blamed only for failures that it can have caused.

#include <optional>
#include <span>

#include "predict/features.h"

namespace smart_tests {

// When nearly everything fails, the cause is the build or the machine, and says nothing of any one test.
bool is_mass_failure(const Run& run);

// It failed, and had failed neither just before nor on the code that the change starts from.
bool is_newly_broken(const TestOutcome& result, const Features& test);

// `features` and `results` are those of `candidates`, among which are the run's tests. Flakes and skipped tests are
// left out. Nothing if the run has no failure to learn from. `seed` decides which passes are sampled.
std::optional<Lesson> lesson_of(const Run& run, std::span<const TestPath> candidates,
                                std::span<const Features> features, std::span<const TestOutcome* const> results,
                                std::uint64_t seed);

}  // namespace smart_tests
