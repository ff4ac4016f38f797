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

// How a worker wants the selection divided. One that joins a queue asks for bin 1 of 1.
struct Split {
  Bin bin;
  Division division = Division::by_time;
  std::vector<SameBin> same_bins;
  CiJob job;  // The job that asks. It is needed when the request only names an earlier subset.
  // Set if the runner can take a part of a file. Sorted. These files ask to run in order, and are not cut.
  std::optional<std::vector<std::string>> whole_files;
  std::string queue;  // The name under which workers share a queue, or empty.
  Micros lease = 0;
  std::string machine;  // The same for the steps of one CI job, and for the processes of a machine outside CI.
};
DESCRIBE_FIELDS(Split, bin, division, same_bins, job, whole_files, queue, lease, machine);

struct BinContent {
  Ranks ranks;  // Sorted.
  std::vector<FilePart> parts;
};

// Divides a plan's tests among bins. Every test, or part of a file, is in exactly one bin, and the same arguments give
// the same bins. Tests that depend on each other share a bin.
class Binner {
 public:
  // Throws Error if a candidate is in two groups.
  Binner(const Plan& plan, const Split& split);

  // Adds the next best tests to `chosen` until no bin is empty, or no tests are left.
  [[nodiscard]] Ranks fill_empty_bins(Ranks chosen) const;

  // This bin's part of the sorted `ranks`.
  [[nodiscard]] BinContent part_of(std::span<const Rank> ranks) const;

  // This bin's part of the `late` tests, which are added after `divided` was split and must not move any of those. A
  // late test joins the bin of its group if that has one, and is otherwise placed by its name.
  [[nodiscard]] Ranks late_part_of(std::span<const Rank> late, std::span<const Rank> divided) const;

  // The paths of `same_bins` that matched no candidate.
  [[nodiscard]] const std::vector<TestPath>& unmatched() const { return unmatched_; }

  // For each test, the leader of its group, which is the member that comes first by name.
  [[nodiscard]] const Ranks& leaders() const { return leaders_; }
  // The split's `whole_files`, with the files among `ranks` that are in a group.
  [[nodiscard]] std::optional<std::vector<std::string>> whole_files(std::span<const Rank> ranks) const;

 private:
  void join_support_files(const std::vector<bool>& grouped);
  void join_dependent_groups();
  [[nodiscard]] bool named_into_this_bin(Rank rank) const;
  [[nodiscard]] BinContent part_by_time(std::span<const Rank> ranks) const;

  const Plan& plan_;
  Bin bin_;
  Division division_;
  std::optional<std::vector<std::string>> whole_files_;
  Ranks leaders_;
  std::vector<TestPath> unmatched_;
};

}  // namespace smart_tests
