#pragma once

// Decides what a suite's rehearsed faults count for today: which are too old, which fit the powers of the evidence, and
// which set the cut, with what margin.

#include <span>
#include <vector>

#include "domain/plan.h"

namespace smart_tests {

// A sketch with the time and the tests. `add_costs` fills in the rest.
SuiteSketch sketch_of(std::span<const TestPath> tests, Instant time);
void add_costs(const Plan& plan, SuiteSketch& sketch);

// 0 for a new calibration, and 1 or more for one that says nothing of the suite any longer.
double age_of(const Calibration& calibration, const SuiteSketch& today);

// The calibrations must outlive it.
class Rehearsals {
 public:
  struct Rehearsed {
    const Fault* fault = nullptr;
    const FaultRanking* ranking = nullptr;
    double age = 0;
  };

  // `calibrations` are oldest first. `is_traced` says whether the change under test has been placed in traces.
  Rehearsals(std::span<const Calibration> calibrations, const SuiteSketch& today, bool is_traced);

  [[nodiscard]] const EvidencePowers& powers() const { return powers_; }
  // No fault is in both of these lists.
  [[nodiscard]] std::span<const Rehearsed> for_powers() const { return for_powers_; }
  [[nodiscard]] std::span<const Rehearsed> for_the_cut() const { return for_the_cut_; }

  // The scores of `for_the_cut`, for a plan that has this much work.
  [[nodiscard]] std::vector<RehearsedBreak> breaks(Micros work) const;

 private:
  void set_some_aside_for_powers();

  EvidencePowers powers_;
  std::vector<Rehearsed> for_powers_;
  std::vector<Rehearsed> for_the_cut_;
};

}  // namespace smart_tests
