#include "predict/ranking.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <tuple>

#include "base/digest.h"
#include "base/portable_math.h"
#include "base/sorted.h"
#include "domain/file_names.h"
#include "predict/calibration.h"
#include "predict/model.h"
#include "predict/reasons.h"

namespace smart_tests {
namespace {

// Starting a test costs something too, and reports round its time down: this much of the mean is added to each.
constexpr double k_overhead = 0.02;

Priority priority_of(const Features& test) {
  if (test.hollow) return Priority::hollow;
  return test.urgency().empty() ? Priority::normal : Priority::urgent;
}

// The chance of a failure that would be new, and that only the cut can miss.
double weight_of(const Features& test, double share) {
  return priority_of(test) == Priority::normal && !test.already_red() ? share : 0;
}

// A plan's numbers have no more digits than mean anything, since the rest would be most of the store.
float depth_of(double density) {
  constexpr double k_range = 60;
  constexpr double k_steps = 65536;
  const double depth = std::clamp(0.5 - (portable_log(std::max(density, 1e-30)) / k_range), 1e-3, 1.0);
  return static_cast<float>(std::round(depth * k_steps) / k_steps);
}

Micros to_three_digits(Micros time) {
  Micros unit = 1;
  while (time / unit >= 1000) unit *= 10;
  return (time + (unit / 2)) / unit * unit;
}

float to_seven_bits(double share) {
  int exponent = 0;
  const double fraction = std::frexp(share, &exponent);
  return static_cast<float>(std::ldexp(std::round(fraction * 128), exponent - 7));
}

Learning learning_for(const History& history, const Question& question, const Build& build, const Rules& rules) {
  constexpr std::uint64_t k_lots = 1'000'000;
  const auto flavor = history.flavor_index(question.flavor);
  return {.lot = static_cast<double>(stable_hash(build.seed()) % k_lots) / k_lots,
          .fixed_share = rules.learning_share,
          .supplied = flavor ? std::popcount(history.flavors[*flavor].full_by_themselves) / 64.0 : 0,
          .sampled = flavor && history.flavors[*flavor].subsets_in_use()};
}

}  // namespace

Order order_of(std::span<const TestPath> candidates, std::span<const Features> features, const Forest& prior,
               const Forest& project) {
  Order order{.shares = failure_shares(prior, project, features), .depths = std::vector<float>(features.size())};
  Micros total_time = 0;
  double total_weight = 0;
  for (std::size_t n = 0; n < features.size(); ++n) {
    total_time += features[n].expected;
    total_weight += weight_of(features[n], order.shares[n]);
  }
  const double overhead = k_overhead * seconds_of(total_time) / static_cast<double>(features.size());

  // Ties go by a hash of the name: the alphabet would put whole folders last.
  std::vector<std::tuple<double, std::uint64_t, std::size_t>> keys;
  keys.reserve(features.size());
  for (std::size_t n = 0; n < features.size(); ++n) {
    const double density = features[n].hollow ? 0 : order.shares[n] / (seconds_of(features[n].expected) + overhead);
    keys.emplace_back(-density, stable_hash(candidates[n].text()), n);
  }
  std::ranges::sort(keys);

  // A cut at one density for all changes spends time where it buys the most. Densities compare across changes best when
  // they are halfway between absolute and relative: to the suite's length, and to the chance that is at stake.
  const double scale = std::sqrt(seconds_of(total_time) / std::max(total_weight, 1e-9));
  for (const auto& [density, tie, n] : keys) {
    order.best_first.push_back(n);
    if (priority_of(features[n]) == Priority::normal) order.depths[n] = depth_of(-density * scale);
  }
  return order;
}

Tags reported_tags(const TestStats* past, const Change& change, const Rules& rules) {
  if (past == nullptr || past->tags.any.empty() || rules.tags_are_listed) return {};
  const bool edited = sorted_contains(change.paths, past->source.empty() ? past->path.file() : past->source);
  return {.any = past->tags.any, .all = edited ? std::vector<std::string>() : past->tags.all};
}

Plan make_plan(const History& history, const Question& question, const Build& build, const Planner& planner) {
  const Rules& rules = planner.rules;
  Plan plan{.code = build.code(),
            .breaks = past_breaks(history, question.change, rules),
            .change_known = question.change.known,
            .source_read = question.change.source_read,
            .change = question.change.description,
            .run_all_trigger = rules.run_all_trigger(question.change.paths),
            .seed = build.seed(),
            .time = build.position,
            .learning = learning_for(history, question, build, rules)};
  const auto features = features_of(history, question);
  const Order order = order_of(question.candidates, features, planner.prior, history.model.forest);
  auto reasons = planner.reasons == Reasons::give ? reasons_for(history, question, features, planner.prior)
                                                  : std::vector<std::string>(features.size());
  const Tagger tagger(rules);
  plan.tests.reserve(features.size());
  for (const std::size_t n : order.best_first) {
    const Features& known = features[n];
    RankedTest& test = plan.tests.emplace_back(RankedTest{.path = question.candidates[n],
                                                          .priority = priority_of(known),
                                                          .is_new = known.is_new,
                                                          .has_results = known.past != nullptr,
                                                          .expected = to_three_digits(known.expected),
                                                          .probability = to_seven_bits(order.shares[n]),
                                                          .depth = order.depths[n],
                                                          .relevance = known.relevance(),
                                                          .reason = std::move(reasons[n])});
    if (const TestStats* past = known.past) {
      test.flakiness =
          static_cast<float>(past->flakes) / static_cast<float>(std::max(1U, past->flakes + past->failures));
      test.failed_at = past->failures > 0 ? past->failed_at : 0;
      test.idle_builds = history.builds - 1 - past->last_build;

      test.source = past->source;
    }
    test.tags = tagger.tags_of(test.path, reported_tags(known.past, question.change, rules));
    plan.has_history |= !test.is_new && test.priority != Priority::hollow;
    const bool failed_to_load = sorted_contains(planner.unloadable, test.path);
    if (failed_to_load || (sorted_contains(test.tags.any, rules.critical_tag) && !is_support_file(test.path.file()))) {
      test.priority = Priority::required;
      test.reason = failed_to_load ? "the runner could not load it" : "tagged " + rules.critical_tag;
    }
  }
  std::ranges::stable_partition(plan.tests, [](const RankedTest& test) { return test.priority == Priority::required; });
  return plan;
}

}  // namespace smart_tests
