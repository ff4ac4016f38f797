#include "service/subsetting.h"

#include <algorithm>

#include "base/digest.h"
#include "base/error.h"
#include "base/sorted.h"
#include "predict/flakes.h"
#include "predict/model.h"
#include "predict/ranking.h"
#include "predict/rehearsals.h"
#include "predict/respelling.h"
#include "select/changed_tests.h"
#include "select/selection.h"
#include "select/worker_list.h"
#include "service/explanations.h"
#include "service/late_matches.h"
#include "service/lookup.h"
#include "service/queueing.h"
#include "service/slow_files.h"
#include "service/steered_plans.h"
#include "service/suite_history.h"
#include "store/calibrations.h"
#include "store/listings.h"

namespace smart_tests {
namespace {

struct ChosenPlan {
  RowId id = 0;
  std::shared_ptr<const Plan> plan;
  bool reused = false;
  bool lagged = false;
  bool of_another_list = false;  // The plan may have been made from other candidates than the request has.
};

// Whether the request is for parallel workers. They must agree, whatever is recorded between their requests.
bool for_workers(const SubsetRequest& request) {
  return request.split || request.id_only;
}

// The start of a plan's key, which all workers of a run share even if their lists differ. The change is no part of it,
// since its base moves when a full run is recorded.
std::string question_key(const SubsetRequest& request, const Session& session) {
  Digest key;
  // Workers are matched by their build, since a test may write to the checkout. Without a build, the state of the
  // checkout is all that they share.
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

// The end of a plan's key, which identifies the list of candidates.
std::string list_key(const SubsetRequest& request, const std::string& digest_of_list) {
  // The tests of previous sessions change as workers record results, so that list is left out of the key.
  const bool is_of_the_past = request.source == CandidateSource::previous_sessions;
  return digest_of({request.rules.digest(), is_of_the_past ? request.runner : digest_of_list});
}

// Finds a shared plan whose list is nearly this worker's. A plan of its own would give the worker bins that do not fit
// those of the others.
std::optional<ChosenPlan> plan_of_other_workers(Store store, RowId suite, const std::string& question,
                                                std::span<const TestPath> candidates) {
  PlanCache plans(store);
  for (const RowId id : shared_plans_from(store, suite, question)) {
    if (mostly_matches_plan(*plans.get(id), candidates))
      return ChosenPlan{.id = id, .plan = plans.get(id), .reused = true, .of_another_list = true};
  }
  return std::nullopt;
}

// Whether an earlier plan that no worker relies on can be used again. It must have had the evidence for this goal, must
// not leave out a test that has failed since, and must have the same tags.
bool still_serves(const Plan& plan, const Policy& policy, const History& history, const RankingInput& question,
                  const Rules& rules) {
  const Tagger tagger(rules);
  const auto retagged = [&](const RankedTest& test) {
    const auto index = history.index_of(test.path, question.change);
    return tagger.tags_of(test.path, reported_tags(index ? &history.tests()[*index] : nullptr, question.change,
                                                   rules)) != test.tags.value();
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
  if (has_reports(store, stored.id)) SuiteHistory(store, stored.suite).forget_from(stored.session.build.position);
}

Change change_for(const SubsetRequest& request, const Session& session) {
  // A machine without the checkout knows less than the one that recorded the session.
  const bool overridden = !request.use_case.empty() || !request.since.empty();
  if (!request.change || (!request.change->known && !overridden && session.change.known)) return session.change;
  Change change = *request.change;
  // A client that finds the change as the session has it does not read the source again, and sends no relevance.
  if (change.source_read && change.relevance.empty() && change.paths == session.change.paths &&
      change.base_commits == session.change.base_commits)
    change.relevance = session.change.relevance;
  return change;
}

// Ranks the candidates, or reuses an earlier plan. A new plan is returned unsaved, with id 0, so that the history is
// out of memory by the time that the plan is packed.
ChosenPlan rank_candidates(Store store, StoredSession& stored, const SubsetRequest& request, const std::string& key) {
  Session& session = stored.session;
  std::vector<TestPath> loadable;
  if (!request.unloadable.empty())
    std::ranges::set_difference(request.candidates, request.unloadable, std::back_inserter(loadable));
  SuiteHistory suite_history(store, stored.suite);
  History history =
      suite_history.recent_at(suite_history.granularity_of(request.unloadable.empty() ? request.candidates : loadable));
  adopt_spellings(history, request.candidates);
  Change change = change_for(request, session);
  // Faults are ranked with their source, so they say nothing of a ranking without it.
  const auto calibrations =
      change.known && change.source_read ? calibrations_of(store, stored.suite) : std::vector<Calibration>();
  const Rehearsals rehearsals(
      calibrations, calibrations.empty() ? SuiteSketch() : sketch_of(request.candidates, session.build.position),
      request.impact.has_value());
  change.powers = rehearsals.powers();
  const auto rehearsed_for = [&](const Plan& plan) {
    return plan.has_history ? rehearsals.breaks(plan.expected_time(plan.all())) : std::vector<RehearsedBreak>();
  };
  const auto slow_files_for = [&](const Plan& plan) {
    const bool may_cut = request.id_only || (request.split && request.split->whole_files);
    return may_cut ? slow_files_of(store, stored.suite, plan) : std::vector<SlowFile>();
  };
  const RankingInput question =
      ranking_input_of(request.candidates, change, session.build, flavor_label(session.flavors));
  const Rules rules = with_marks(store, request.rules, session.suite);
  if (const auto id = latest_plan(store, stored.suite, key)) {
    auto earlier = PlanCache(store).get(*id);
    // Workers need the times that a run since then has shown.
    const bool has_times =
        !for_workers(request) || (earlier->has_history && earlier->slow_files == slow_files_for(*earlier));
    if (has_times && earlier->rehearsed == rehearsed_for(*earlier) &&
        still_serves(*earlier, request.policy, history, question, rules))
      return {.id = *id, .plan = std::move(earlier), .reused = true, .lagged = suite_history.lagged()};
  }

  auto [plan, clues] = make_ranking(history, question, session.build,
                                    {.prior = built_in_prior(), .rules = rules, .unloadable = request.unloadable});
  plan.evidence_uid = plan.uid = new_uid();
  plan.key = key;
  plan.suite = session.suite;
  plan.dependencies = request.dependencies;
  plan.rehearsed = rehearsed_for(plan);
  plan.slow_files = slow_files_for(plan);
  if (request.impact) apply_impact(plan, *request.impact, change, rules, request.source_map);
  if (!plan.rehearsed.empty()) allow_for_other_files(plan, change, rules);
  save_clues(store, stored.suite, plan, clues, history.model.forest);
  if (change != session.change) {
    session.change = change;
    save_session(store, stored.build, session);
  }
  return {.plan = std::make_shared<Plan>(std::move(plan)), .lagged = suite_history.lagged()};
}

std::optional<ChosenPlan> frozen_plan(Store store, RowId suite, const SubsetRequest& request, const std::string& key) {
  const auto id = for_workers(request) ? shared_plan(store, suite, key) : std::nullopt;
  if (!id) return std::nullopt;
  return ChosenPlan{.id = *id, .plan = PlanCache(store).get(*id), .reused = true};
}

ChosenPlan plan_for_candidates(Store store, StoredSession& stored, const SubsetRequest& request) {
  const std::string key_start = question_key(request, stored.session);
  const std::string key = key_start + list_key(request, digest_of_list(request));
  if (auto frozen = frozen_plan(store, stored.suite, request, key)) return std::move(*frozen);
  if (request.split && request.source != CandidateSource::previous_sessions) {
    if (auto shared = plan_of_other_workers(store, stored.suite, key_start, request.candidates))
      return std::move(*shared);
  }
  ChosenPlan chosen = rank_candidates(store, stored, request, key);
  if (chosen.id != 0) return chosen;
  // New tests get their numbers in the order of their paths, and not in that of this ranking.
  Catalog(store, stored.suite, Catalog::Kind::candidates).add_all(request.candidates);
  chosen.id = save_plan(store, stored.suite, *chosen.plan);
  return chosen;
}

// Applies the request's steering. The result is stored as a plan of its own, so that whatever shows the subset later
// shows these ranks and reasons. Strategies depend on what has been recorded, so for workers this plan is frozen too.
ChosenPlan steered(Store store, const StoredSession& stored, ChosenPlan chosen, const SubsetRequest& request,
                   const std::string& queue) {
  const Steering& steering = request.steering;
  if (steering == Steering()) return chosen;
  const std::string& asker = queue.empty() ? stored.session.uid : queue;
  const std::string key = digest_of(
      {chosen.plan->uid, steering.digest(), steering.skip_already_run ? asker + request.policy.goal.describe() : ""});
  if (auto frozen = frozen_plan(store, stored.suite, request, key)) return std::move(*frozen);
  // Strategies and steering add to the reasons, so those have to be in words.
  Plan plan = steered_plan(store, stored, with_reasons(store, *chosen.plan), request);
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
  const bool is_for_a_queue = request.split && !request.split->queue.empty();
  const std::string uid_of_queue = is_for_a_queue ? queue_uid(store, stored.session, *ranked.plan, request) : "";
  const ChosenPlan chosen = steered(store, stored, ranked, request, uid_of_queue);
  Subset subset{.id = free_subset_id(store),
                .uid = new_uid(),
                .runner = request.runner,
                .plan = chosen.plan,
                .policy = request.policy,
                .queue = uid_of_queue,
                .job = request.job,
                .listed_by_runner = request.listed_by_runner,
                .retries_failures = request.steering.criteria.has(Strategy::failed_last_run)};
  subset.policy.observation |= stored.session.observation;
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
  if (request.split && chosen.reused) add_late_matches(store, stored, *ranked.plan, request, answer);
  if (for_workers(request)) {
    share_plan(store, ranked.id);
    share_plan(store, chosen.id);
  }
  if (is_for_a_queue) open_queue(store, stored, *request.split, answer.subset);
  const bool fitted = ranked.of_another_list && !request.id_only && !request.candidates.empty() &&
                      fit_to_list(answer, request.candidates, request.dependencies);
  if (is_for_a_queue) answer.ticket = join_queue(store, stored, request, answer.subset);
  save_subset(store, stored.id, fitted ? save_plan(store, stored.suite, *answer.subset.plan) : chosen.id,
              answer.subset);
  forget_verdicts(store, stored.id, stored.session.build.name);
  note_session_changed(store, stored);
  if (chosen.lagged)
    answer.notes.emplace_back("the server is busy, and has not learned from the very latest uploads yet");
  if (chosen.reused)
    answer.notes.emplace_back("the ranking is the one that was frozen by an earlier request for this code");
  return trimmed(std::move(answer), request.wanted);
}

SubsetAnswer answer_from_snapshot(Store store, const StoredSession& stored, const ChosenPlan& snapshot,
                                  const SubsetRequest& request) {
  SubsetAnswer answer = answer_from(store, stored, snapshot, request);
  if (answer.subset.plan->code != stored.session.build.code() && !stored.session.build.nameless()) {
    answer.notes.push_back(
        fmt::format("snapshot {} was ranked for other code than this session's build", request.snapshot.value_or(0)));
  }
  return answer;
}

}  // namespace

SubsetAnswer answer_request(Store store, SubsetRequest request) {
  sort_unique(request.candidates);
  sort_unique(request.unloadable);
  StoredSession stored = require_session(store, request.session);
  if (!request.snapshot) return answer_from(store, stored, plan_for_candidates(store, stored, request), request);
  return answer_from_snapshot(store, stored, plan_of_snapshot(store, stored.session, *request.snapshot), request);
}

std::optional<SubsetAnswer> answer_for_known_list(Store store, const SubsetRequest& request,
                                                  const std::string& digest) {
  const StoredSession stored = require_session(store, request.session);
  const std::string key_end = list_key(request, digest);
  if (request.snapshot) {
    const ChosenPlan snapshot = plan_of_snapshot(store, stored.session, *request.snapshot);
    if (!snapshot.plan->key.ends_with(key_end)) return std::nullopt;
    return answer_from_snapshot(store, stored, snapshot, request);
  }
  const auto frozen = frozen_plan(store, stored.suite, request, question_key(request, stored.session) + key_end);
  if (!frozen) return std::nullopt;
  return answer_from(store, stored, *frozen, request);
}

SubsetAnswer answer_split(Store store, PublicId subset, const Split& split, AnswerDetail wanted) {
  const StoredSubset whole = require_subset(store, subset);
  return answer_from(store, load_session(store, whole.session), {.id = whole.plan, .plan = whole.subset.plan},
                     {.runner = whole.subset.runner,
                      .job = split.job,
                      .policy = whole.subset.policy,
                      .split = split,
                      .wanted = wanted,
                      .listed_by_runner = whole.subset.listed_by_runner});
}

SubsetDetails details_of_subset(Store store, PublicId id, AnswerDetail wanted) {
  StoredSubset stored = require_subset(store, id);
  if (wanted == AnswerDetail::whole_plan)
    stored.subset.plan = std::make_shared<Plan>(with_reasons(store, *stored.subset.plan));
  SubsetDetails details{.subset = trimmed({.subset = std::move(stored.subset)}, wanted).subset,
                        .session = load_session(store, stored.session).session};
  details.session.change.drop_scores();
  return details;
}

}  // namespace smart_tests
