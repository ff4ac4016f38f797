#pragma once

// Boils a plan down to what is kept of a rehearsed fault, and reads that again. domain/rehearsal.h has the types.

#include <span>

#include "domain/plan.h"

namespace smart_tests {

// `failed` is sorted. A failure of a test that is selected in any case is left out, since it says nothing of the cut.
FaultRanking ranking_of_fault(const Plan& plan, const Change& change, std::span<const TestPath> failed);

// These convert between a lift and a score in a plan that has this much work.
double lift_of(double score, Micros work);
double score_at(double lift, Micros work);

// The lift that the best of the failures would have had with these powers.
double best_lift(const FaultRanking& ranking, const EvidencePowers& powers);

// The share of the suite's work that a cut at this lift takes.
double work_share_at(const FaultRanking& ranking, double lift);

// The powers that make the failures likeliest, drawn towards the usual ones.
EvidencePowers fit_powers(std::span<const FaultRanking* const> rankings);

}  // namespace smart_tests
