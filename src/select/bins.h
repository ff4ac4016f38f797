#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "domain/plan.h"

namespace smart_tests {

enum class Division : std::uint8_t {
  by_time,  // Longest first into the lightest bin. Every worker must hold the same plan.
  by_name,  // By a hash of the name's stable part. Uneven, but workers with different plans leave no gap between them.
};

// Tests that must share a bin. A path takes in all candidates below it.
using SameBin = std::vector<TestPath>;

// Divides a plan's tests among bins: disjoint, covering, and the same for the same arguments. Tests that
// depend on each other share a bin.
class Binner {
 public:
  // Throws Error if a candidate is in two groups.
  Binner(const Plan& plan, Bin bin, Division division, std::span<const SameBin> same_bins);

  // `chosen` with the next best tests added, as far as they go, so that no bin is empty.
  [[nodiscard]] Ranks grown(Ranks chosen) const;

  // This bin's part of the sorted `ranks`, sorted.
  [[nodiscard]] Ranks part_of(std::span<const Rank> ranks) const;

  // The same for tests that are added to `divided`, of which none may move. They follow their group, or go by name.
  [[nodiscard]] Ranks late_part_of(std::span<const Rank> late, std::span<const Rank> divided) const;

  // The paths of `same_bins` that matched no candidate.
  [[nodiscard]] const std::vector<TestPath>& unmatched() const { return unmatched_; }

 private:
  void join_dependent_groups();
  [[nodiscard]] bool named_into_this_bin(Rank rank) const;
  [[nodiscard]] std::vector<bool> leaders_timed_into_this_bin(std::span<const Rank> ranks) const;

  const Plan& plan_;
  Bin bin_;
  Division division_;
  Ranks leaders_;  // For each test, the one that stands for its group: the first by name.
  std::vector<TestPath> unmatched_;
};

}  // namespace smart_tests
