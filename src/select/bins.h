#pragma once

// Splits tests into bins, one for each parallel worker.

#include <cstdint>
#include <span>
#include <vector>

#include "domain/plan.h"

namespace smart_tests {

enum class Division : std::uint8_t {
  by_time,  // By expected time, as select/balance.h does it. Every worker must have the same plan.
  by_name,  // By a hash of the name's stable part. Bins are uneven, but no test is lost if the workers' plans differ.
};

// Tests that must share a bin. A path stands for all the candidates below it.
using SameBin = std::vector<TestPath>;

// Divides a plan's tests among bins. Every test is in exactly one bin, and the same arguments give the same bins. Tests
// that depend on each other share a bin.
class Binner {
 public:
  // Throws Error if a candidate is in two groups.
  Binner(const Plan& plan, Bin bin, Division division, std::span<const SameBin> same_bins);

  // Adds the next best tests to `chosen` until no bin is empty, or no tests are left.
  [[nodiscard]] Ranks fill_empty_bins(Ranks chosen) const;

  // This bin's part of the sorted `ranks`, sorted.
  [[nodiscard]] Ranks part_of(std::span<const Rank> ranks) const;

  // This bin's part of the `late` tests, which are added after `divided` was split and must not move any of those. A
  // late test joins the bin of its group if that has one, and is otherwise placed by its name.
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
  Ranks leaders_;  // For each test, the leader of its group, which is the member that comes first by name.
  std::vector<TestPath> unmatched_;
};

}  // namespace smart_tests
