#include "domain/criteria.h"

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/sorted.h"

namespace smart_tests {
std::string_view strategy_name(Strategy strategy) {
  return k_strategy_names.at(static_cast<std::size_t>(strategy));
}

bool Criteria::has(Strategy strategy) const {
  return contains(strategies, strategy);
}

void Criteria::add(std::string_view strategy) {
  if (strategy == "smoke" || strategy == "high-priority") {
    tags.emplace_back(strategy == "smoke" ? "smoke" : "critical");
    strategy = "tags";
  }
  if (strategy == "recent-failures") strategy = "failed-last-run";
  if (strategy == "regression-risk") strategy = "predictive";
  const auto index = static_cast<std::size_t>(std::ranges::find(k_strategy_names, strategy) - k_strategy_names.begin());
  if (index == k_strategy_names.size())
    throw Error("'{}' is not one of changed, flaky, recent, tags, failed-last-run, manual, predictive and all",
                strategy);
  strategies.push_back(static_cast<Strategy>(index));
  sort_unique(strategies);
}

void Criteria::check() const {
  if (has(Strategy::tags) && tags.empty()) throw Error("the strategy `tags` needs at least one tag");
  if (min_flake_rate < 0 || min_flake_rate > 1) throw Error("the least flake rate must be from 0 to 1");
  if (within_days < 1 || within_days > 3650) throw Error("the days of `recent` must be from 1 to 3650");
}

}  // namespace smart_tests
