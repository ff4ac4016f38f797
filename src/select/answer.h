#pragma once

#include <optional>
#include <string>
#include <vector>

#include "domain/plan.h"
#include "select/bins.h"

namespace smart_tests {

struct Split {
  Bin bin;
  Division division = Division::by_time;
  std::vector<SameBin> same_bins;
  CiJob job;  // The one that asks, if it names only an earlier subset.
};

struct SubsetAnswer {
  Subset subset;
  Ranks rest;  // What was not selected; with a bin, that bin's part of it.
  std::vector<std::string> notes;
};

// Fills in what the runner is handed, from the subset's plan, policy and selection.
SubsetAnswer hand_out(Subset subset, const std::optional<Split>& split);

}  // namespace smart_tests
