#include "service/subsetting.h"

#include <algorithm>

#include "base/digest.h"
#include "base/error.h"
#include "base/sorted.h"
#include "predict/flakes.h"
#include "predict/model.h"
#include "predict/ranking.h"
#include "select/selection.h"
#include "select/worker_list.h"
#include "service/latecomers.h"
#include "service/lookup.h"
#include "service/narrowing.h"
#include "service/suite_history.h"
#include "store/listings.h"

namespace smart_tests {
namespace {

struct ChosenPlan {
  RowId id = 0;
  std::shared_ptr<const Plan> plan;
  bool reused = false;
  bool lagged = false;
  bool of_another_list = false;  // It may have been made of other candidates than the request has.
};

// Workers must agree with each other, whatever is recorded between their requests.
bool for_workers(const SubsetRequest& request) {
  return request.split || request.id_only;
}

// The start of a plan's key, which all workers of a run share even if their lists differ. The change is no part of it,
// since its base moves when a full run is recorded.
std::string question_key(const SubsetRequest& request, const Session& session) {
  Digest key;
  // Workers go by their build, since a test may write to the checkout. Without a build, the checkout is all they share.
  if (for_workers(request) && session.build.nameless() && !request.working_tree.empty()) {
    key.add(request.working_tree);
  } else {
    key.add(session.build.code()).add(for_workers(request) ? "" : request.working_tree).add(session.build.line());
  }
  Rules settings = request.rules;
  if (settings.tags_are_listed) settings.tags.clear();
  return key.add(session.build.base_branch())
      .add(flavor_label(session.flavors))
      .add(settings.digest())
      .add(request.use_case)
      .add(request.since)
      .hex();
}

// The rest of the key.
std::string list_key(const SubsetRequest& request, std::span<const TestPath> candidates) {
  Digest key;
  key.add(request.rules.digest());
  // What earlier sessions ran changes as workers record.
  if (request.source == CandidateSource::previous_sessions) return key.add(request.runner).hex();
  for (const auto& candidate : candidates) key.add(candidate.text());
  for (const auto& dependency : request.dependencies) key.add(dependency.test.text()).add(dependency.needs.text());
  return key.hex();
}

// A plan of its own would give this worker bins that do not fit those of the others.
std::optional<ChosenPlan> plan_of_other_workers(Store store, RowId suite, const std::string& question,
                                                std::span<const TestPath> candidates) {
  PlanCache plans(store);
  for (const RowId id : shared_plans_from(store, suite, question)) {
    if (is_much_the_same(*plans.get(id), candidates))
      return ChosenPlan{.id = id, .plan = plans.get(id), .reused = true, .of_another_list = true};
  }
  return std::nullopt;
}

// A plan that no worker relies on is kept only while it serves: it must have had the evidence for this goal, and must
// not leave out a test that has failed since, nor have other tags.
bool still_serves(const Plan& plan, const Policy& policy, const History& history, const Question& question,
                  const Rules& rules) {
  const Tagger tagger(rules);
  const auto retagged = [&](const RankedTest& test) {
    const auto index = history.index_of(test.path, question.change);
    return tagger.tags_of(test.path, reported_tags(index ? &history.tests()[*index] : nullptr, question.change,
                                                   rules)) != test.tags;
  };
  if (std::ranges::any_of(plan.tests, retagged)) return false;
  const Selection selection = select_tests(plan, {.goal = policy.goal, .observation = true});
  if (selection.basis == Basis::untrained) return false;
  auto red = failures_on_code(history, question.code, history.flavor_index(question.flavor));
  std::ranges::copy(history.red_on(question.line, question.flavor), std::back_inserter(red));
  sort_unique(red);
  const auto failed_since = [&](Rank rank) {
    const auto index = history.index_of(plan.tests[rank].path);
    return index && sorted_contains(red, *index) && plan.tests[rank].priority != Priority::urgent;
  };
  return std::ranges::none_of(plan.all_but(selection.chosen), failed_since) &&
         (plan.change_known || !question.change.known);
}

// The history learns from the session's change and subsets, so it must learn again if the session has results.
void note_session_changed(Store store, const StoredSession& stored) {
  if (!has_reports(store, stored.id)) return;
  SuiteHistory keeper(store, stored.suite);
  keeper.forget_from(stored.session.build.position);
  keeper.refresh(0, Refits::never);
}

ChosenPlan plan_for_candidates(Store store, StoredSession& stored, const SubsetRequest& request) {
  Session& session = stored.session;
  auto candidates = request.candidates;
  auto unloadable = request.unloadable;
  sort_unique(candidates);
  sort_unique(unloadable);
  const std::string key_start = question_key(request, session);
  const std::string key = key_start + list_key(request, candidates);
  PlanCache plans(store);
  if (const auto id = for_workers(request) ? shared_plan(store, stored.suite, key) : std::nullopt) {
    return {.id = *id, .plan = plans.get(*id), .reused = true};
  }
  if (request.split && request.source != CandidateSource::previous_sessions) {
    if (auto shared = plan_of_other_workers(store, stored.suite, key_start, candidates)) return std::move(*shared);
  }

  std::vector<TestPath> loadable;
  if (!unloadable.empty()) std::ranges::set_difference(candidates, unloadable, std::back_inserter(loadable));
  SuiteHistory keeper(store, stored.suite);
  const History history = keeper.at(keeper.altitude_of(unloadable.empty() ? candidates : loadable));
  // A machine without the checkout knows less than the one that recorded the session.
  const bool overridden = !request.use_case.empty() || !request.since.empty();
  const bool fresher = request.change && (request.change->known || overridden || !session.change.known);
  const Change change = fresher ? *request.change : session.change;
  const Question question = question_of(candidates, change, session.build, flavor_label(session.flavors));
  const Rules rules = with_marks(store, request.rules, session.suite);
  if (const auto id = latest_plan(store, stored.suite, key);
      id && still_serves(*plans.get(*id), request.policy, history, question, rules)) {
    return {.id = *id, .plan = plans.get(*id), .reused = true};
  }

  Plan plan = make_plan(history, question, session.build,
                        {.prior = built_in_prior(), .rules = rules, .unloadable = unloadable});
  plan.uid = new_uid();
  plan.key = key;
  plan.suite = session.suite;
  plan.dependencies = request.dependencies;
  if (change != session.change) {
    session.change = change;
    save_session(store, stored.build, session);
  }
  const RowId id = save_plan(store, stored.suite, plan);
  return {.id = id, .plan = std::make_shared<Plan>(std::move(plan)), .lagged = keeper.lagged()};
}

// A plan of its own, so that whatever shows the subset later shows these ranks and reasons. Strategies go by what has
// been recorded, so for workers it is frozen too.
ChosenPlan steered(Store store, const StoredSession& stored, ChosenPlan chosen, const SubsetRequest& request) {
  const Steering& steering = request.steering;
  if (steering == Steering()) return chosen;
  const std::string key =
      digest_of({chosen.plan->uid, steering.digest(),
                 steering.skip_already_run ? stored.session.uid + request.policy.goal.describe() : ""});
  if (const auto id = for_workers(request) ? shared_plan(store, stored.suite, key) : std::nullopt)
    return {.id = *id, .plan = PlanCache(store).get(*id), .reused = true};
  Plan plan = narrowed(store, stored, *chosen.plan, request);
  plan.key = key;
  plan.uid = digest_of({plan.uid, key});
  chosen.id = save_plan(store, stored.suite, plan);
  chosen.plan = std::make_shared<Plan>(std::move(plan));
  return chosen;
}

ChosenPlan plan_of_snapshot(Store store, const Session& session, PublicId snapshot) {
  StoredSubset stored = require_subset(store, snapshot);
  if (stored.subset.plan->suite != session.suite) {
    throw Error("snapshot {} is of test suite '{}', and this session is of '{}'", snapshot, stored.subset.plan->suite,
                session.suite);
  }
  return {.id = stored.plan, .plan = std::move(stored.subset.plan), .of_another_list = true};
}

SubsetAnswer answer_from(Store store, const StoredSession& stored, const ChosenPlan& ranked,
                         const SubsetRequest& request) {
  for (const double share : {request.policy.goal.share, request.policy.sample_share}) {
    if (share < 0 || share > 1) throw Error("a share must be from 0 to 1, not {}", share);
  }
  const ChosenPlan chosen = steered(store, stored, ranked, request);
  Subset subset{.id = free_subset_id(store),
                .uid = new_uid(),
                .runner = request.runner,
                .plan = chosen.plan,
                .policy = request.policy,
                .job = request.job,
                .listed_by_runner = request.listed_by_runner,
                .retries_failures = request.steering.criteria.has(Strategy::failed_last_run)};
  subset.policy.observation = stored.session.observation;
  // Under observation every test runs in any case, and the usual goal is the one worth observing.
  if (subset.policy.observation && subset.policy.goal.is_everything()) subset.policy.goal = {};
  subset.selection = select_tests(*chosen.plan, subset.policy);
  // A snapshot has no goal yet, so it cannot lack the evidence for one.
  const bool is_snapshot = request.id_only && !request.policy.goal.stated;
  if (subset.selection.basis == Basis::untrained && subset.policy.fallback == Fallback::stop && !is_snapshot) {
    throw Error("{}; stopping, as --fallback-mode says", subset.selection.explanation);
  }
  SubsetAnswer answer =
      request.id_only ? SubsetAnswer{.subset = std::move(subset)} : hand_out(std::move(subset), request.split);
  if (request.split && chosen.reused) add_latecomers(store, stored, *ranked.plan, request, answer);
  if (for_workers(request)) {
    share_plan(store, ranked.id);
    share_plan(store, chosen.id);
  }
  auto listed = ranked.of_another_list && !request.id_only ? request.candidates : std::vector<TestPath>();
  sort_unique(listed);
  const bool fitted = !listed.empty() && fit_to_list(answer, listed, request.dependencies);
  save_subset(store, stored.id, fitted ? save_plan(store, stored.suite, *answer.subset.plan) : chosen.id,
              answer.subset);
  forget_verdicts(store, stored.id, stored.session.build.name);
  note_session_changed(store, stored);
  if (chosen.lagged)
    answer.notes.emplace_back("the server is busy, and has not learned from the very latest uploads yet");
  if (chosen.reused)
    answer.notes.emplace_back("the ranking is the one that was frozen by an earlier request for this code");
  return answer;
}

}  // namespace

SubsetAnswer answer_request(Store store, const SubsetRequest& request) {
  StoredSession stored = require_session(store, request.session);
  if (!request.snapshot) return answer_from(store, stored, plan_for_candidates(store, stored, request), request);
  SubsetAnswer answer = answer_from(store, stored, plan_of_snapshot(store, stored.session, *request.snapshot), request);
  if (answer.subset.plan->code != stored.session.build.code() && !stored.session.build.nameless()) {
    answer.notes.push_back(
        fmt::format("snapshot {} was ranked for other code than this session's build", *request.snapshot));
  }
  return answer;
}

SubsetAnswer answer_split(Store store, PublicId subset, const Split& split) {
  const StoredSubset whole = require_subset(store, subset);
  return answer_from(store, load_session(store, whole.session), {.id = whole.plan, .plan = whole.subset.plan},
                     {.runner = whole.subset.runner,
                      .job = split.job,
                      .policy = whole.subset.policy,
                      .split = split,
                      .listed_by_runner = whole.subset.listed_by_runner});
}

Service::Candidates candidates_for(Store store, const StoredSession& stored) {
  PlanCache cache(store);
  std::vector<std::shared_ptr<const Plan>> plans;
  Service::Candidates candidates;
  for (const auto& subset : subsets_of(store, stored.id, cache)) {
    plans.push_back(subset.plan);
    append(candidates.handed, subset.plan->paths(subset.handed));
  }
  sort_unique(plans);
  candidates.own = !plans.empty();
  if (const auto latest = latest_plan(store, stored.suite); latest && !candidates.own)
    plans.push_back(cache.get(*latest));
  for (const auto& plan : plans)
    std::ranges::transform(plan->tests, std::back_inserter(candidates.paths), &RankedTest::path);
  sort_unique(candidates.paths);
  sort_unique(candidates.handed);
  return candidates;
}

}  // namespace smart_tests
