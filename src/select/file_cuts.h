#pragma once

// Cuts the files that are longer than a worker's share, and tells when more workers would not help.

#include <map>
#include <span>

#include "domain/queue_layout.h"

namespace smart_tests {

// The ranks of the files whose cases a plan should know, in case they have to be cut.
Ranks slowest_files(const Plan& plan);

// The cuts for running the sorted `ranks` on so many workers. No file in the sorted `whole_files` is cut.
std::map<Rank, FileCut> cut_slow_files(const Plan& plan, std::span<const Rank> ranks, std::size_t workers,
                                       std::span<const std::string> whole_files);

// `leaders` is as `Binner` has them. There are no `whole_files` if the runner can cut none.
TimeFloor floor_of(const Plan& plan, std::span<const Rank> ranks, std::span<const Rank> leaders,
                   const std::optional<std::vector<std::string>>& whole_files);

}  // namespace smart_tests
