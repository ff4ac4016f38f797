#include "service/late_matches.h"

#include "base/error.h"
#include "base/sorted.h"
#include "base/text.h"
#include "domain/path_index.h"
#include "select/dependencies.h"
#include "service/steered_plans.h"

namespace smart_tests {

void add_late_matches(Store store, const StoredSession& stored, const Plan& ranked, const SubsetRequest& request,
                      SubsetAnswer& answer) {
  const Rules marked = with_marks(store, {.critical_tag = request.rules.critical_tag}, stored.session.suite);
  if (marked.tags.empty() && request.steering.criteria.strategies.empty()) return;
  Plan fresh = ranked;
  const Tagger tagger(marked);
  for (auto& test : fresh.tests) {
    test.tags = tagger.tags_of(test.path, test.tags.value());
    if (test.priority != Priority::no_tests && sorted_contains(test.tags->any, marked.critical_tag))
      test.priority = Priority::required;
  }
  if (request.steering != Steering()) fresh = steered_plan(store, stored, std::move(fresh), request);
  const bool whole_match =
      !request.steering.criteria.strategies.empty() && fresh.only_matches && !request.policy.goal.stated;
  PathIndex due;
  for (const auto& test : fresh.tests) {
    if (test.priority <= (whole_match ? Priority::normal : Priority::required)) due.add(test.path);
  }
  Subset& subset = answer.subset;
  const Split split = request.split.value_or(Split());
  const Binner binner(*subset.plan, split);
  Ranks late = subset.plan->all_but(subset.selection.chosen);
  std::erase_if(late, [&](Rank rank) { return !due.contains(subset.plan->tests[rank].path); });
  if (late.empty()) return;
  late = with_prerequisites(*subset.plan, std::move(late));
  std::erase_if(late, [&](Rank rank) { return sorted_contains(subset.selection.chosen, rank); });
  if (!subset.policy.observation) append(subset.handed, binner.late_part_of(late, subset.selection.chosen));
  Ranks chosen = subset.selection.chosen.list();
  append(chosen, late);
  sort_unique(chosen);
  subset.selection.chosen = std::move(chosen);
  sort_unique(subset.handed);
  std::erase_if(answer.rest, [&](Rank rank) { return sorted_contains(subset.selection.chosen, rank); });
  answer.notes.push_back(fmt::format("added {} that came to match, or to be critical, after the ranking was frozen",
                                     counted(late.size(), "test")));
}

}  // namespace smart_tests
