#include "select/selection.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/digest.h"
#include "base/sorted.h"
#include "base/text.h"
#include "select/confidence.h"

namespace smart_tests {
namespace {

// Traces are evidence, not proof, so they cannot stand for a higher confidence than this.
constexpr double k_most_confidence_from_traces = 0.95;

Ranks ranks_up_to(const Plan& plan, Priority last) {
  Ranks ranks = plan.all();
  std::erase_if(ranks, [&](Rank rank) { return plan.tests[rank].priority > last; });
  return ranks;
}

Selection everything(const Plan& plan, Basis basis, std::string why) {
  return {.basis = basis, .explanation = std::move(why), .chosen = ranks_up_to(plan, Priority::dropped)};
}

// The work that fits a goal. A time is on the clock, so the runner's start comes off it. A share is of the work alone,
// since no selection can shorten the start.
Micros budget_for(const Goal& goal, const RunnerSpeed& speed, Micros total) {
  if (goal.kind != Goal::Kind::time) return std::llround(static_cast<double>(total) * goal.share);
  return std::llround(static_cast<double>(std::max<Micros>(0, goal.time - speed.start)) * speed.parallelism);
}

// Tests that other changes have added must not take the budget from those that traces link to this one.
bool goes_first(const Plan& plan, const RankedTest& test) {
  const bool is_new_from_elsewhere = test.is_new && test.relevance < 1 && !plan.traces.empty();
  return test.priority == Priority::required || (test.priority == Priority::urgent && !is_new_from_elsewhere);
}

// A test that does not fit is passed over, so that one long test does not leave the budget unused.
Selection within_budget(const Plan& plan, const Goal& goal) {
  Ranks eligible = ranks_up_to(plan, plan.only_matches ? Priority::normal : Priority::no_tests);
  const Micros total = plan.expected_time(eligible);
  const Micros budget = budget_for(goal, plan.speed, total);
  const bool is_time = goal.kind == Goal::Kind::time;
  if (!eligible.empty() && (is_time ? plan.expected_elapsed(eligible) <= goal.time : budget >= total))
    return {.chosen = std::move(eligible)};

  // A parallel runner cannot share out a single test.
  const Micros longest = is_time ? goal.time - plan.speed.start : budget;
  PaidLoads paid(plan.loads);
  Ranks chosen;
  Micros spent = 0;
  std::size_t urgent_left_out = 0;
  std::ranges::stable_partition(eligible, [&](Rank rank) { return goes_first(plan, plan.tests[rank]); });
  for (const Rank rank : eligible) {
    const RankedTest& test = plan.tests[rank];
    const bool fits = test.priority != Priority::no_tests && test.expected <= longest &&
                      spent + test.expected + paid.due(test.load) <= budget;
    if (fits || test.priority == Priority::required) {
      chosen.push_back(rank);
      spent += test.expected + paid.pay(test.load);
    } else if (test.priority == Priority::urgent) {
      ++urgent_left_out;
    }
  }
  sort_unique(chosen);
  Selection selection{.chosen = std::move(chosen)};
  if (selection.chosen.empty()) {
    return {.explanation = "no test fits the budget, so the best one runs alone", .chosen = {0}};
  }
  if (spent > budget) selection.explanation = "the tests that are always selected exceed the budget";
  if (urgent_left_out > 0) {
    selection.explanation = fmt::format("the budget has no room for {} that {} new, changed or failing",
                                        counted(urgent_left_out, "test"), urgent_left_out == 1 ? "is" : "are");
  }
  return selection;
}

// A cut, and whether it goes by `Plan::traced_score`.
struct PlanCut : Cut {
  bool trusts_traces = false;
};

// Real breaks come before rehearsed faults.
std::optional<PlanCut> cut_of(const Plan& plan, double confidence) {
  const auto traced_breaks = plan.traces.empty() ? plan.breaks : with_penalties(plan.breaks);
  // Some of the breaks may be from before there were traces, and a fault is first tried on the tests that they name.
  const bool trusts_traces = confidence <= k_most_confidence_from_traces;
  auto real = confidence_cut(trusts_traces ? traced_breaks : plan.breaks, confidence, plan.learning.sampled);
  const auto rehearsed = rehearsed_cut(plan.rehearsed, traced_breaks, confidence);
  // Faults can back a young cut, which saves the many learning runs that it would need.
  if (real && rehearsed && std::exchange(real->is_young, false))
    real->threshold = std::max(real->threshold, rehearsed->threshold);
  if (real) return PlanCut{*real, trusts_traces};
  if (rehearsed) return PlanCut{*rehearsed, trusts_traces};
  return std::nullopt;
}

// The tests within the cut, and the tests that are always selected. If there are none, the best test is taken alone.
Ranks within_cut(const Plan& plan, const PlanCut& cut) {
  Ranks chosen;
  for (const Rank rank : plan.all()) {
    const RankedTest& test = plan.tests[rank];
    const float score = cut.trusts_traces ? plan.traced_score(rank) : test.score;
    if (test.priority < Priority::normal || (test.priority == Priority::normal && score <= cut.threshold))
      chosen.push_back(rank);
  }
  return chosen.empty() ? Ranks{0} : chosen;
}

std::string explanation_of_rehearsal(const Cut& cut) {
  std::string text = fmt::format("calibrated on {}{}, not on real breaks", counted(cut.faults, "rehearsed fault"),
                                 cut.easiest_kind == FaultKind::mutation ? ", mutations among them" : "");
  if (cut.judged == 0) return text;
  return fmt::format("{}; it has caught {} of {}{}", text, cut.caught, counted(cut.judged, "real break"),
                     cut.caught < cut.judged ? ", and was widened" : "");
}

std::string explanation_of(const Cut& cut, const Plan& plan, double confidence) {
  if (cut.faults > 0) return explanation_of_rehearsal(cut);
  std::string text = "calibrated on " + counted(cut.breaks, "full run") + " with a new failure";
  if (cut.likeness != ChangeSimilarity::any)
    text += plan.change_known ? " after a change of this kind" : " and an unknown change";
  if (cut.aim > confidence) text += fmt::format(", and widened to aim at {:.1f}% after too many misses", 100 * cut.aim);
  return text;
}

Basis basis_of(const Cut& cut) {
  return cut.faults > 0 ? Basis::rehearsal : Basis::goal;
}

Selection for_unaccounted_file(const Plan& plan) {
  return everything(plan, Basis::run_all_path,
                    fmt::format("{} changed, and no trace shows which tests depend on it; [paths] in "
                                "smart-tests.toml can name them",
                                plan.unaccounted.front()));
}

// Takes every test that the change can affect, and those that are always selected.
Selection by_traces(const Plan& plan) {
  if (!plan.unaccounted.empty()) return for_unaccounted_file(plan);
  Ranks chosen = ranks_up_to(plan, Priority::normal);
  std::erase_if(chosen, [&](Rank rank) {
    return plan.tests[rank].priority == Priority::normal && plan.tests[rank].is_unaffected;
  });
  return {.basis = Basis::traces,
          .explanation = "not calibrated yet, so every test runs that the change can affect, by " + plan.traces,
          .chosen = chosen.empty() ? Ranks{0} : chosen};
}

Selection for_confidence(const Plan& plan, const Policy& policy) {
  const double confidence = policy.goal.share;
  if (confidence >= 1) return everything(plan, Basis::goal, "only the whole suite gives certainty");
  const auto cut = cut_of(plan, confidence);
  const bool has_traces = !plan.traces.empty() && confidence <= k_most_confidence_from_traces;
  // This comes before the check for run_all, so that learning runs are a fair sample of all changes.
  if ((cut || has_traces) && !policy.observation &&
      plan.learning.lot < learning_share(plan.learning, cut, confidence)) {
    return everything(plan, Basis::learning_run,
                      "this commit was drawn to run in full, which keeps the confidence honest");
  }
  if (!plan.run_all_trigger.empty()) {
    return everything(plan, Basis::run_all_path, plan.run_all_trigger + " changed, and it is a run_all path");
  }
  if (!cut && has_traces) return by_traces(plan);
  if (!cut) {
    return fall_back(
        plan, policy,
        fmt::format("untrained: {} confidence needs {} with a new failure, and this suite has {}",
                    format_percent(confidence), counted(breaks_needed(confidence), "full run"), plan.breaks.size()));
  }
  // Faults are edits of source code, and say nothing of other files.
  if (cut->faults > 0 && !plan.unaccounted.empty()) return for_unaccounted_file(plan);
  return {
      .basis = basis_of(*cut), .explanation = explanation_of(*cut, plan, confidence), .chosen = within_cut(plan, *cut)};
}

Selection by_similarity(const Plan& plan, const Policy& policy) {
  if (!plan.run_all_trigger.empty()) {
    return everything(plan, Basis::run_all_path, plan.run_all_trigger + " changed, and it is a run_all path");
  }
  if (!plan.source_read) {
    return fall_back(plan, policy,
                     plan.change_known ? "similarity needs the source, and this machine could not read it"
                                       : "similarity needs the change, which is unknown");
  }
  const auto similar = [&](const RankedTest& test) { return test.relevance > static_cast<float>(policy.goal.share); };
  const auto has_score = [](const RankedTest& test) { return test.relevance > 0; };
  if (std::ranges::none_of(plan.tests, has_score))
    return fall_back(plan, policy, "nothing in the source links any of these tests to the change");
  Ranks chosen;
  for (const Rank rank : plan.all()) {
    const RankedTest& test = plan.tests[rank];
    // With no history every test is new and therefore urgent, so being urgent counts only if there is a history.
    const bool always = test.priority == Priority::required || (test.priority == Priority::urgent && plan.has_history);
    if (always || (test.priority < Priority::no_tests && similar(test))) chosen.push_back(rank);
  }
  if (!chosen.empty()) return {.chosen = std::move(chosen)};
  const Ranks all = plan.all();
  const auto usefulness = [&](Rank rank) {
    return std::pair(plan.tests[rank].priority < Priority::no_tests, plan.tests[rank].relevance);
  };
  return {.explanation = "no test is that similar, so the most similar one runs alone",
          .chosen = {*std::ranges::max_element(all, {}, usefulness)}};
}

// Selects among the tests that the strategies match. A strategy needs no model, so if the goal lacks evidence, all the
// matching tests are taken.
Selection select_among_matches(const Plan& plan, const Policy& policy) {
  if (!plan.run_all_trigger.empty())
    return everything(plan, Basis::run_all_path, plan.run_all_trigger + " changed, and it is a run_all path");
  Ranks match = ranks_up_to(plan, Priority::normal);
  if (!plan.matched) {
    const std::string why = "0 tests selected: nothing matches " + plan.strategy;
    return policy.allow_empty ? Selection{.explanation = why, .chosen = std::move(match)}
                              : fall_back(plan, policy, why);
  }
  const Goal& goal = policy.goal;
  if (match.empty()) return {.explanation = "0 tests selected: all that match are left out"};
  if (!goal.stated) return {.chosen = std::move(match)};
  if (goal.kind == Goal::Kind::target || (goal.kind == Goal::Kind::time && plan.has_history))
    return within_budget(plan, goal);
  if (goal.kind == Goal::Kind::similarity) {
    if (Selection similar = by_similarity(plan, policy); similar.basis == Basis::goal) return similar;
  }
  const bool cuts = goal.kind == Goal::Kind::confidence && goal.share < 1;
  if (const auto cut = cuts ? cut_of(plan, goal.share) : std::nullopt;
      cut && (cut->faults == 0 || plan.unaccounted.empty())) {
    return {.basis = basis_of(*cut),
            .explanation = fmt::format("the confidence is calibrated on {}the whole suite, not on the match",
                                       cut->faults > 0 ? "rehearsed faults in " : ""),
            .chosen = within_cut(plan, *cut)};
  }
  return {.explanation = "there is too little evidence for the goal, so the whole match is taken",
          .chosen = std::move(match)};
}

}  // namespace

Selection fall_back(const Plan& plan, const Policy& policy, std::string why) {
  if (policy.fallback != Fallback::random_sample) return everything(plan, Basis::untrained, std::move(why));
  // The commit is the seed, so that all workers and retries draw the same sample.
  const auto seed = stable_hash(plan.seed);
  Ranks drawn = ranks_up_to(plan, Priority::dropped);
  std::vector<std::pair<int, std::uint64_t>> lots;
  std::size_t required = 0;
  for (const auto& test : plan.tests) {
    const int group =
        test.priority == Priority::urgent ? static_cast<int>(Priority::normal) : static_cast<int>(test.priority);
    lots.emplace_back(group, stable_hash(test.path.text(), seed));
    if (test.priority == Priority::required) ++required;
  }
  std::ranges::stable_sort(drawn, {}, [&](Rank rank) { return lots[rank]; });
  const auto size = static_cast<std::size_t>(std::llround(static_cast<double>(drawn.size()) * policy.sample_share));
  drawn.resize(std::min(drawn.size(), std::max({std::size_t{1}, size, required})));
  sort_unique(drawn);
  return {.basis = Basis::random_sample, .explanation = std::move(why), .chosen = std::move(drawn)};
}

Selection select_tests(const Plan& plan, const Policy& policy) {
  if (policy.force_all)
    return {.basis = Basis::forced, .explanation = "SMART_TESTS_RUN_ALL is set", .chosen = plan.all()};
  if (plan.tests.empty()) return {};
  if (std::ranges::all_of(plan.tests,
                          [](const RankedTest& test) {
                            return test.priority == Priority::excluded || test.priority == Priority::no_tests;
                          }) &&
      ranks_up_to(plan, Priority::no_tests).size() < plan.tests.size())
    return {.explanation = "0 tests selected: every test is left out"};
  if (!plan.doubt.empty()) return fall_back(plan, policy, plan.doubt);
  if (plan.only_matches) return select_among_matches(plan, policy);
  if (policy.goal.is_everything()) return {.chosen = ranks_up_to(plan, Priority::no_tests)};
  if (policy.goal.kind == Goal::Kind::confidence) return for_confidence(plan, policy);
  if (policy.goal.kind == Goal::Kind::similarity) return by_similarity(plan, policy);
  if (!plan.has_history)
    return fall_back(plan, policy, "untrained: a budget needs a recorded run, and none of these tests has one");
  return within_budget(plan, policy.goal);
}

}  // namespace smart_tests
