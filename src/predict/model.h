#pragma once

// The model that predicts failures. A test's margin is the sum of three parts: the prior, which ships inside the
// executable; the suite's own trees, boosted on top of it; and the evidence from source and traces (source_terms.h).
// Softmax turns the margins into each test's share of
// the chance that something fails. Shares carry over from one project to another. Raw probabilities do not, since they
// depend on how often builds are red.

#include <span>
#include <string_view>
#include <vector>

#include "predict/clues.h"

namespace smart_tests {

std::string_view built_in_prior_text();
const Forest& built_in_prior();

// The margin without the suite's own trees, which are fitted on top of it.
double base_margin(const Forest& prior, const FeatureRow& row);

double odds_of(double margin);

// The share of each candidate, given the numbers of their clues. They add up to 1, and are 0 only for a candidate that
// holds no tests.
std::vector<double> failure_shares(const Forest& prior, const Forest& project, const Clues& clues,
                                   std::span<const std::uint32_t> numbers);

// What each kind of evidence added to this row's margin.
EvidenceWeights evidence_for(const Forest& prior, const Forest& project, const FeatureRow& row);

}  // namespace smart_tests
