#pragma once

// The part of the model that weighs evidence from the source and from traces. The histories behind the prior have
// neither, so this is a short formula, whose weights bench/fit_weights.py fits to real breaking commits.
//
// A test's odds are those of the prior, times 1 plus its file's weighted scores, times a power of 1 plus each of its
// own weighted scores.

#include <string_view>

#include "predict/feature_row.h"

namespace smart_tests {

std::string_view source_weights_text();

// What the prior's margin is multiplied by. In the prior, past failures have to stand in for all else. Beside evidence
// for each test it counts less, so that a failure which is known already does not drown what this change says.
double weight_of_prior(const FeatureRow& row);

// These two take `execution` or `case_similarity`, which each have a factor of their own. The first gives what the
// value adds to a test's margin, and the second the value that adds `power` times as much.
double margin_of(Feature feature, double value);
double raised(Feature feature, double value, double power);

double source_margin(const FeatureRow& row);
// Divides that margin among the kinds of evidence, and adds it to theirs.
void attribute_source_margin(const FeatureRow& row, EvidenceWeights& weights);

}  // namespace smart_tests
