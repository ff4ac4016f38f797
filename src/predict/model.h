#pragma once

// A test's margin is the sum of three parts: the prior, which ships inside the executable; the suite's own trees,
// boosted on top of it; and a term for relevance from the source, which is written out because the histories behind the
// prior have no source. Softmax turns the margins into each test's share of the chance that something fails. Shares
// carry over from one project to another, where raw probabilities, which depend on how often builds are red, do not.

#include <span>
#include <string_view>
#include <vector>

#include "predict/features.h"

namespace smart_tests {

std::string_view built_in_prior_text();
const Forest& built_in_prior();

// All of the margin that the suite's own trees are fitted on top of.
double base_margin(const Forest& prior, const FeatureRow& row);

double odds_of(double margin);

// They add up to 1, and are 0 only for hollow candidates.
std::vector<double> failure_shares(const Forest& prior, const Forest& project, std::span<const Features> tests);

// What each kind of evidence added to this row's margin.
EvidenceWeights evidence_for(const Forest& prior, const Forest& project, const FeatureRow& row);

}  // namespace smart_tests
