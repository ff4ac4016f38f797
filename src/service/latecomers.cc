#include "service/latecomers.h"

#include <set>

#include "base/digest.h"
#include "base/error.h"
#include "base/sorted.h"
#include "base/text.h"
#include "service/narrowing.h"

namespace smart_tests {

void add_latecomers(Store store, const StoredSession& stored, const Plan& ranked, const SubsetRequest& request,
                    SubsetAnswer& answer) {
  const Rules marked = with_marks(store, {.critical_tag = request.rules.critical_tag}, stored.session.suite);
  if (marked.tags.empty() && request.steering.criteria.strategies.empty()) return;
  Plan fresh = ranked;
  const Tagger tagger(marked);
  for (auto& test : fresh.tests) {
    test.tags = tagger.tags_of(test.path, std::move(test.tags));
    if (test.priority != Priority::hollow && sorted_contains(test.tags.any, marked.critical_tag))
      test.priority = Priority::required;
  }
  if (request.steering != Steering()) fresh = narrowed(store, stored, std::move(fresh), request);
  const bool whole_match =
      !request.steering.criteria.strategies.empty() && fresh.narrowed && !request.policy.goal.stated;
  std::set<std::string_view> due;
  for (const auto& test : fresh.tests) {
    if (test.priority <= (whole_match ? Priority::normal : Priority::required)) due.insert(test.path.text());
  }
  Subset& subset = answer.subset;
  const Bin bin = subset.bin.value_or(Bin());
  std::size_t count = 0;
  for (const Rank rank : subset.plan->all_but(subset.selection.chosen)) {
    const std::string& name = subset.plan->tests[rank].path.text();
    if (!due.contains(name)) continue;
    ++count;
    subset.selection.chosen.push_back(rank);
    if (stable_hash(name) % bin.count == bin.number - 1 && !subset.policy.observation) subset.handed.push_back(rank);
  }
  if (count == 0) return;
  sort_unique(subset.selection.chosen);
  sort_unique(subset.handed);
  std::erase_if(answer.rest, [&](Rank rank) { return sorted_contains(subset.selection.chosen, rank); });
  answer.notes.push_back(fmt::format("added {} that came to match, or to be critical, after the ranking was frozen",
                                     counted(count, "test")));
}

}  // namespace smart_tests
