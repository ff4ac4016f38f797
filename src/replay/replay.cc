#include "replay/replay.h"

#include <algorithm>

#include "base/sorted.h"
#include "predict/learning.h"
#include "predict/ranking.h"
#include "select/answer.h"
#include "select/selection.h"

namespace smart_tests {
namespace {

// The record as it would be, had only the subset been run.
void restrict_to(SessionRecord& record, Subset subset, const Altitude& altitude) {
  auto handed = subset.plan->paths(subset.handed);
  if (handed.size() == subset.plan->tests.size()) return;
  sort_unique(handed);
  for (auto& report : record.reports) {
    std::erase_if(report.cases, [&](const CaseResult& result) {
      return !sorted_contains(handed, TestPath::from_canonical(altitude.test_of(result.path)));
    });
  }
  record.subsets.push_back(std::move(subset));
}

// What a test with no recorded time is taken to have cost.
double typical_seconds(const Run& run) {
  std::vector<Micros> known;
  for (const auto& test : run.tests) {
    if (test.duration) known.push_back(*test.duration);
  }
  std::ranges::sort(known);
  return known.empty() ? 1 : seconds_of(known[known.size() / 2]);
}

}  // namespace

Replay::Replay(Goal goal, Rules rules, Feedback feedback, Observer observer)
    : goal_(goal), rules_(std::move(rules)), feedback_(feedback), observer_(std::move(observer)) {
  if (feedback_ == Feedback::full) rules_.learning_share = 0;
}

void Replay::add(SessionRecord record) {
  if (!build_.empty() && build_.front().session.build.position != record.session.build.position) play_build();
  altitude_.depth = std::max(altitude_.depth, record.depth);
  build_.push_back(std::move(record));
}

const ReplayScore& Replay::finish() {
  if (!build_.empty()) play_build();
  return score_;
}

Subset Replay::plan_session(const SessionRecord& record) const {
  std::vector<TestPath> candidates;
  for (const auto& report : record.reports) {
    for (const auto& result : report.cases)
      candidates.push_back(TestPath::from_canonical(altitude_.test_of(result.path)));
  }
  sort_unique(candidates);
  const Session& session = record.session;
  const Question question{.candidates = candidates,
                          .change = session.change,
                          .line = session.build.line(),
                          .flavor = flavor_label(session.flavors)};
  Subset subset{
      .plan = std::make_shared<Plan>(make_plan(learned_, question, session.build, rules_, {}, default_model())),
      .policy = {.goal = goal_}};
  subset.selection = select_tests(*subset.plan, subset.policy);
  return hand_out(std::move(subset), std::nullopt).subset;
}

void Replay::score_build(const std::vector<Subset>& subsets) {
  const auto runs = runs_of(build_, altitude_);
  const auto findings = learn_build(truth_, build_.front().session.build, runs, altitude_, default_model());
  for (std::size_t n = 0; n < runs.size(); ++n) {
    if (!findings[n].full) continue;
    std::vector<TestPath> selected;
    bool untrained = false;
    for (std::size_t session = 0; session < build_.size(); ++session) {
      if (flavor_label(build_[session].session.flavors) != runs[n].flavor) continue;
      append(selected, subsets[session].plan->paths(subsets[session].handed));
      untrained |= subsets[session].selection.basis == Basis::untrained;
    }
    sort_unique(selected);
    const auto is_selected = [&](const TestPath& path) { return sorted_contains(selected, path); };
    ++score_.full_runs;
    if (untrained) ++score_.untrained_runs;
    if (!findings[n].new_failures.empty()) ++score_.breaks;
    if (std::ranges::any_of(findings[n].new_failures, is_selected)) ++score_.caught;
    const double typical = typical_seconds(runs[n]);
    for (const auto& test : runs[n].tests) {
      const double seconds = test.duration ? seconds_of(*test.duration) : typical;
      score_.total_seconds += seconds;
      if (is_selected(test.path)) score_.selected_seconds += seconds;
    }
  }
}

void Replay::play_build() {
  std::vector<Subset> subsets;
  for (const auto& record : build_) observer_(record, subsets.emplace_back(plan_session(record)));
  score_.sessions += build_.size();
  score_build(subsets);
  for (std::size_t n = 0; n < build_.size() && feedback_ == Feedback::selected; ++n) {
    restrict_to(build_[n], std::move(subsets[n]), altitude_);
  }
  learn_build(learned_, build_.front().session.build, runs_of(build_, altitude_), altitude_, default_model());
  build_.clear();
}

}  // namespace smart_tests
