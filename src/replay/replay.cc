#include "replay/replay.h"

#include "base/sorted.h"
#include "predict/learning.h"
#include "predict/ranking.h"
#include "predict/refit.h"
#include "select/answer.h"
#include "select/selection.h"
#include "verdict/runs.h"

namespace smart_tests {
namespace {

// Changes the record to what it would be if only the subset had run.
void restrict_to(SessionRecord& record, const Subset& subset, const Granularity& granularity) {
  auto handed = subset.plan->paths(subset.handed);
  sort_unique(handed);
  for (auto& report : record.reports) {
    std::erase_if(report.cases,
                  [&](const CaseResult& result) { return !sorted_contains(handed, granularity.test_of(result.path)); });
  }
  record.subsets.push_back(subset);
}

// The usual other confidences are scored only under full feedback. Otherwise the history depends on what was selected,
// so it cannot show what another confidence would have done.
std::vector<Goal> goals_to_score(const Goal& goal, Feedback feedback, std::span<const double> more) {
  std::vector<Goal> goals{goal};
  for (const double confidence : more) goals.push_back({.share = confidence});
  for (const double confidence : k_usual_confidences) {
    if (feedback == Feedback::full && (goal.kind != Goal::Kind::confidence || goal.share != confidence))
      goals.push_back({.share = confidence});
  }
  return goals;
}

}  // namespace

Replay::Replay(Goal goal, Rules rules, Feedback feedback, const Forest& prior, std::span<const double> more_confidences)
    : goal_(goal),
      rules_(std::move(rules)),
      feedback_(feedback),
      prior_(prior),
      scorecard_(goals_to_score(goal, feedback, more_confidences)) {
  if (feedback_ == Feedback::full) rules_.learning_share = 0;
}

Subset Replay::plan_session(const SessionRecord& record, const Granularity& granularity) const {
  std::vector<TestPath> candidates;
  for (const auto& report : record.reports) {
    for (const auto& result : report.cases) candidates.push_back(granularity.test_of(result.path));
  }
  sort_unique(candidates);
  const Session& session = record.session;
  const RankingInput question =
      ranking_input_of(candidates, session.change, session.build, flavor_label(session.flavors));
  const Planner planner{.prior = prior_, .rules = rules_};
  Subset subset{.plan = std::make_shared<Plan>(make_ranking(learned_, question, session.build, planner).plan),
                .policy = {.goal = goal_}};
  subset.selection = select_tests(*subset.plan, subset.policy);
  return hand_out(std::move(subset), std::nullopt).subset;
}

std::vector<Subset> Replay::play(std::vector<SessionRecord>& build, const Granularity& granularity) {
  std::vector<Subset> subsets;
  subsets.reserve(build.size());
  for (const auto& record : build) subsets.push_back(plan_session(record, granularity));
  auto runs = runs_of(build, granularity);
  scorecard_.add(build, runs, subsets, granularity);
  if (feedback_ == Feedback::selected) {
    for (std::size_t n = 0; n < build.size(); ++n) restrict_to(build[n], subsets[n], granularity);
    runs = runs_of(build, granularity);
  }
  refit_if_due(learned_.model, prior_);
  learn_build(learned_, build.front().session.build, runs, {.granularity = granularity, .prior = &prior_});
  return subsets;
}

}  // namespace smart_tests
