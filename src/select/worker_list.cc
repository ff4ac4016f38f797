#include "select/worker_list.h"

#include <algorithm>
#include <string>

#include "base/digest.h"
#include "base/error.h"
#include "base/sorted.h"
#include "base/text.h"
#include "domain/path_index.h"
#include "select/dependencies.h"

namespace smart_tests {

bool mostly_matches_plan(const Plan& plan, std::span<const TestPath> listed) {
  std::vector<std::string> planned;
  planned.reserve(plan.tests.size());
  for (const auto& test : plan.tests) planned.push_back(test.path.stable_part());
  sort_unique(planned);
  const auto shared = static_cast<std::size_t>(std::ranges::count_if(
      listed, [&](const TestPath& test) { return sorted_contains(planned, test.stable_part()); }));
  return 2 * shared >= std::max(listed.size(), plan.tests.size());
}

bool fit_to_list(SubsetAnswer& answer, std::span<const TestPath> listed, std::span<const Dependency> dependencies) {
  Subset& subset = answer.subset;
  const PathIndex is_listed(listed);
  auto planned = subset.plan->paths(subset.plan->all());
  if (planned.size() == listed.size() &&
      std::ranges::all_of(planned, [&](const TestPath& test) { return is_listed.contains(test); }))
    return false;
  const PathIndex is_planned(planned);

  auto plan = std::make_shared<Plan>(*subset.plan);
  for (auto& test : plan->tests) {
    if (is_listed.contains(test.path)) continue;
    test.priority = Priority::excluded;
    test.reason = "this worker does not list it";
  }
  const Micros usual_time = plan->expected_time(plan->all()) / std::max<Micros>(1, std::ssize(planned));
  Digest uid;
  for (const auto& test : listed) {
    uid.add(test.text());
    if (is_planned.contains(test)) continue;
    subset.handed.push_back(static_cast<Rank>(plan->tests.size()));
    plan->tests.push_back({.path = test,
                           .priority = Priority::required,
                           .is_new = true,
                           .expected = usual_time,
                           .reason = "the frozen ranking does not know it"});
  }
  plan->uid = uid.add(plan->uid).hex();
  plan->key.clear();
  plan->dependencies.assign(dependencies.begin(), dependencies.end());

  const auto is_unlisted = [&](Rank rank) { return !is_listed.contains(plan->tests[rank].path); };
  subset.handed = with_prerequisites(*plan, std::move(subset.handed));
  std::erase_if(subset.handed, is_unlisted);
  std::erase_if(answer.rest, [&](Rank rank) { return is_unlisted(rank) || sorted_contains(subset.handed, rank); });
  Ranks chosen = subset.selection.chosen.list();
  for (const Rank rank : subset.handed) {
    if (!subset.policy.observation || rank >= planned.size()) chosen.push_back(rank);
  }
  sort_unique(chosen);
  subset.selection.chosen = std::move(chosen);
  if (const std::size_t unknown = plan->tests.size() - planned.size(); unknown > 0) {
    answer.notes.push_back(fmt::format("added {} that the frozen ranking does not know, such as {}",
                                       counted(unknown, "test"), plan->tests.back().path.display()));
  }
  subset.plan = std::move(plan);
  return true;
}

}  // namespace smart_tests
