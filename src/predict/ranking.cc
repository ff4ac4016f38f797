#include "predict/ranking.h"

#include <algorithm>
#include <bit>
#include <boost/sort/spreadsort/integer_sort.hpp>
#include <cmath>
#include <tuple>

#include "base/digest.h"
#include "base/portable_math.h"
#include "base/sorted.h"
#include "domain/file_names.h"
#include "predict/calibration.h"
#include "predict/model.h"

namespace smart_tests {
namespace {

// Starting a test costs time too, and reports round durations down. This share of the mean is added to each duration.
constexpr double k_overhead = 0.02;

Priority priority_of(const Features& test) {
  if (test.holds_no_tests) return Priority::no_tests;
  return test.urgency() == Urgency::none ? Priority::normal : Priority::urgent;
}

// The test's share of the chance of a failure, counted only if the failure would be new and the cut could miss it.
double weight_of(const Features& test, double share) {
  return priority_of(test) == Priority::normal && !test.already_red() ? share : 0;
}

// These functions round a plan's numbers to the digits that mean something. The other digits would not compress, and
// would take up most of the store.
float score_of(double density) {
  constexpr double k_steps = 65536;
  const double score = std::clamp(0.5 - (portable_log(std::max(density, 1e-30)) / k_score_range), 1e-3, 1.0);
  return static_cast<float>(std::round(score * k_steps) / k_steps);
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

// Each key is a density and the candidate that has it. Ties go by a hash of the name, since the alphabet would put
// whole folders last.
void sort_best_first(std::vector<std::pair<double, std::uint32_t>>& keys, std::span<const TestPath> candidates) {
  std::vector<std::uint64_t> hashes(candidates.size());
  std::ranges::transform(candidates, hashes.begin(), [](const TestPath& test) { return stable_hash(test.text()); });
  // The bit patterns of non-negative doubles sort as the numbers do, which lets a radix sort do most of the work.
  const auto bits_of = [](const auto& key) { return ~std::bit_cast<std::uint64_t>(key.first); };
  boost::sort::spreadsort::integer_sort(
      keys.begin(), keys.end(), [&](const auto& key, unsigned shift) { return bits_of(key) >> shift; },
      [&](const auto& one, const auto& other) { return bits_of(one) < bits_of(other); });
  for (auto tie = keys.begin(); tie != keys.end();) {
    const auto end = std::find_if(tie + 1, keys.end(), [&](const auto& key) { return key.first != tie->first; });
    std::ranges::sort(tie, end, {}, [&](const auto& key) { return std::pair(hashes[key.second], key.second); });
    tie = end;
  }
}

void add_record(const History& history, const TestStats& past, RankedTest& test) {
  test.flakiness = static_cast<float>(past.flakes) / static_cast<float>(std::max(1U, past.flakes + past.failures));
  test.failed_at = past.failures > 0 ? past.failed_at : 0;
  test.idle_builds = history.builds - 1 - past.last_build;
  test.source = past.source;
}

bool is_timed(const TestStats* past) {
  return past != nullptr &&
         std::ranges::any_of(past->flavors, [](const FlavorStats& stats) { return stats.durations.count > 0; });
}

LearningRuns learning_for(const History& history, const RankingInput& input, const Build& build, const Rules& rules) {
  constexpr std::uint64_t k_lots = 1'000'000;
  const auto flavor = history.flavor_index(input.flavor);
  return {.lot = static_cast<double>(stable_hash(build.seed()) % k_lots) / k_lots,
          .fixed_share = rules.learning_share,
          .full_run_share = flavor ? std::popcount(history.flavors[*flavor].full_by_themselves) / 64.0 : 0,
          .sampled = flavor && history.flavors[*flavor].subsets_in_use()};
}

}  // namespace

Order order_of(const History& history, const RankingInput& input, const FeatureTable& features, const Forest& prior) {
  Order order{.ranks = Ranks(features.size()),
              .shares = std::vector<float>(features.size()),
              .scores = std::vector<float>(features.size())};
  order.clues = clues_of(history, input, features, order.clue_numbers);
  const auto shares = failure_shares(prior, history.model.forest, order.clues, order.clue_numbers);
  Micros total_time = 0;
  double total_weight = 0;
  for (std::size_t n = 0; n < features.size(); ++n) {
    total_time += features[n].expected;
    total_weight += weight_of(features[n], shares[n]);
  }
  const double overhead = k_overhead * seconds_of(total_time) / static_cast<double>(features.size());
  std::vector<double> seconds(features.size());
  std::vector<bool> is_urgent(features.size());
  for (std::size_t n = 0; n < features.size(); ++n) {
    seconds[n] = seconds_of(features[n].expected) + overhead;
    is_urgent[n] = priority_of(features[n]) == Priority::urgent;
  }
  order.loads = expected_loads(history, input.candidates, input.flavor);
  for (const auto& load : order.loads.loads) total_time += load.time;
  const auto densities = chances_per_second(shares, std::move(seconds), order.loads, is_urgent);

  // Cutting every change at the same density (chance per second) spends time where it buys the most. Densities compare
  // best across changes when they are halfway between absolute, and relative to the suite's length and the total
  // chance.
  const double scale = std::sqrt(seconds_of(total_time) / std::max(total_weight, 1e-9));
  std::vector<std::pair<double, std::uint32_t>> keys(features.size());
  for (std::uint32_t n = 0; n < features.size(); ++n) {
    const double density = densities[n];
    order.shares[n] = to_seven_bits(shares[n]);
    keys[n] = {features[n].holds_no_tests ? 0 : density, n};
    if (priority_of(features[n]) == Priority::normal) order.scores[n] = score_of(density * scale);
  }
  sort_best_first(keys, input.candidates);
  for (Rank rank = 0; rank < keys.size(); ++rank) order.ranks[keys[rank].second] = rank;
  return order;
}

Tags reported_tags(const TestStats* past, const Change& change, const Rules& rules) {
  if (past == nullptr || past->tags->any.empty() || rules.tags_are_listed) return {};
  const bool edited = sorted_contains(change.paths, (past->source.empty() ? past->path : past->source).file());
  return {.any = past->tags->any, .all = edited ? std::vector<std::string>() : past->tags->all};
}

Ranking make_ranking(const History& history, const RankingInput& input, const Build& build, const Planner& planner) {
  const Rules& rules = planner.rules;
  Plan plan{.code = build.code(),
            .breaks = past_breaks(history, input.change, rules),
            .change_known = input.change.known,
            .source_read = input.change.source_read,
            .change = input.change.description,
            .run_all_trigger = rules.run_all_trigger(input.change.paths_that_matter()),
            .seed = build.seed(),
            .time = build.position,
            .learning = learning_for(history, input, build, rules)};
  const FeatureTable features(history, input);
  Order order = order_of(history, input, features, planner.prior);
  plan.loads = std::move(order.loads.loads);
  plan.speed = runner_speed(history, input.flavor, input.candidates.size());
  const Tagger tagger(rules);
  plan.tests.resize(features.size());
  plan.is_untimed = true;
  bool has_required = false;
  for (std::size_t n = 0; n < features.size(); ++n) {
    const Features& known = features[n];
    RankedTest& test = plan.tests[order.ranks[n]] = {.path = input.candidates[n],
                                                     .priority = priority_of(known),
                                                     .is_new = known.is_new,
                                                     .has_results = known.past != nullptr,
                                                     .expected = to_three_digits(known.expected),
                                                     .probability = order.shares[n],
                                                     .score = order.scores[n],
                                                     .relevance = known.relevance(),
                                                     .clue = order.clue_numbers[n]};
    if (!plan.loads.empty()) test.load = order.loads.of_candidates[n];
    if (known.holds_no_tests) test.reason = "holds no tests";
    if (known.past != nullptr) add_record(history, *known.past, test);
    plan.is_untimed &= !is_timed(known.past);
    test.tags = tagger.tags_of(test.path, reported_tags(known.past, input.change, rules));
    plan.has_history |= !test.is_new && test.priority != Priority::no_tests;
    const bool failed_to_load = sorted_contains(planner.unloadable, test.path);
    if (failed_to_load || (sorted_contains(test.tags->any, rules.critical_tag) && !is_support_file(test.path.file()))) {
      has_required = true;
      test.priority = Priority::required;
      test.reason = failed_to_load ? "the runner could not load it" : "tagged " + rules.critical_tag;
    }
  }
  if (has_required)
    std::ranges::stable_partition(plan.tests,
                                  [](const RankedTest& test) { return test.priority == Priority::required; });
  return {.plan = std::move(plan), .clues = std::move(order.clues)};
}

}  // namespace smart_tests
