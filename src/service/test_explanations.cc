#include "service/test_explanations.h"

#include <algorithm>

#include "base/error.h"
#include "base/sorted.h"
#include "domain/name_search.h"
#include "domain/test_patterns.h"
#include "health/change_links.h"
#include "health/decisions.h"
#include "health/job_names.h"
#include "select/selection.h"
#include "service/explanations.h"
#include "service/lookup.h"
#include "service/remarks.h"
#include "store/sessions.h"
#include "store/subsets.h"

namespace smart_tests {
namespace {

constexpr std::size_t k_most_explained = 10;

// A name that fits a test exactly wins over the many that merely hold it.
Ranks ranks_named(const Plan& plan, const std::string& name) {
  const TestPatterns pattern({&name, 1});
  const NameSearch search(name);
  Ranks exact;
  Ranks partial;
  for (const Rank rank : plan.all()) {
    const TestPath& path = plan.tests[rank].path;
    if (!pattern.touching(path).empty()) exact.push_back(rank);
    if (exact.empty() && search.matches(path.text())) partial.push_back(rank);
  }
  return exact.empty() ? partial : exact;
}

void add_workers(Store store, std::span<const StoredSession> run, std::span<Explanation> tests) {
  PlanCache plans(store);
  std::size_t number = 0;
  const Remarks remarks(store, run.front().build, run.front().session.build.name);
  for (const auto& stored : run) {
    const auto subsets = subsets_of(store, stored.id, plans);
    number += !subsets.empty() && std::ranges::all_of(subsets, &Subset::is_for_other_workers) ? 0 : 1;
    for (const auto& subset : subsets) {
      const auto handed = subset.is_of_one_worker() ? subset.plan->paths(subset.handed) : std::vector<TestPath>();
      for (auto& test : tests) {
        if (!contains(handed, test.test)) continue;
        test.worker = job_name(stored.session, &subset, remarks.worker_number(stored.session.id).value_or(number));
        test.worker_session = stored.session.id;
      }
    }
  }
}

Explanations explain_ranks(Store store, const StoredSubset& stored, Ranks ranks) {
  const Subset& subset = stored.subset;
  const Plan& plan = *subset.plan;
  const StoredSession session = load_session(store, stored.session);
  auto run = sessions_of(store, session.build);
  std::erase_if(run, [&](const StoredSession& other) {
    return other.suite != session.suite || other.session.flavors != session.session.flavors;
  });
  // Other workers and later builds of the same code use a plan again, and only its maker has placed the change.
  const Change change =
      load_session(store, first_session_with(store, stored.plan).value_or(stored.session)).session.change;
  Explanations answer{
      .subset = subset.id, .session = session.session, .summary = summary_of(subset), .matches = ranks.size()};
  answer.session.change.drop_scores();
  answer.summary.skips.clear();
  ranks.resize(std::min(ranks.size(), k_most_explained));
  const bool may_have_additions = subset.is_of_one_worker() || !plan.dependencies.empty();
  const SharedRanks for_the_goal =
      may_have_additions ? select_tests(plan, subset.policy).chosen : subset.selection.chosen;
  auto reasons = reasons_for(store, plan, ranks);
  for (const Rank rank : ranks) {
    const RankedTest& test = plan.tests[rank];
    const bool is_selected = sorted_contains(subset.selection.chosen, rank);
    const TestEvidence* evidence = evidence_of(test.path, change);
    answer.tests.push_back(
        {.test = test.path,
         .is_selected = is_selected,
         .decision =
             is_selected ? why_taken(subset, rank, sorted_contains(for_the_goal, rank)) : why_left_out(subset, rank),
         .rank = rank + 1,
         .expected = test.has_results && !plan.is_untimed ? std::optional(test.expected) : std::nullopt,
         .ranking = std::move(reasons[answer.tests.size()]),
         .links = links_to_change(test, change),
         .edited_file = evidence != nullptr ? evidence->edited_file : "",
         .edited_line = evidence != nullptr ? evidence->edited_line : 0});
  }
  for (auto& test : answer.tests) {
    if (test.decision.ends_with(test.ranking)) test.ranking.clear();
  }
  add_workers(store, run, answer.tests);
  return answer;
}

std::vector<PublicId> subsets_asked(Store store, const ExplainQuestion& question) {
  if (question.subset) return {*question.subset};
  std::vector<PublicId> ids;
  auto latest = latest_subsets(store, question.branch, question.build);
  if (!question.branch.empty()) append(latest, latest_subsets(store, "", question.build));
  for (const auto& [suite, id] : latest) {
    if ((question.suite.empty() || suite == question.suite) && !contains(ids, id)) ids.push_back(id);
  }
  if (ids.empty())
    throw NotFound("no tests have been selected yet{}{}: call `run` or `subset` first",
                   question.build.empty() ? "" : " in build " + question.build,
                   question.suite.empty() ? "" : " for suite " + question.suite);
  return ids;
}

}  // namespace

Explanations explain_tests(Store store, const ExplainQuestion& question) {
  std::vector<TestPath> candidates;
  for (const PublicId id : subsets_asked(store, question)) {
    const StoredSubset stored = require_subset(store, id);
    const Plan& plan = *stored.subset.plan;
    if (Ranks ranks = ranks_named(plan, question.test); !ranks.empty())
      return explain_ranks(store, stored, std::move(ranks));
    append(candidates, plan.paths(plan.all()));
  }
  throw NotFound("'{}' was not among the candidates of {}{}", question.test,
                 question.subset ? fmt::format("subset {}", *question.subset) : "the latest subset",
                 did_you_mean(tests_named_like(question.test, candidates)));
}

}  // namespace smart_tests
