#include "predict/fault_ranking.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/portable_math.h"
#include "base/sorted.h"
#include "predict/source_terms.h"

namespace smart_tests {
namespace {

// The curve reaches beyond the tests that the traces rule out.
constexpr int k_lowest_lift = -25;
// How far a suite's powers are expected to lie from 1, as a standard deviation.
constexpr double k_spread_of_powers = 0.2;

float to_thousandths(double value) {
  return static_cast<float>(std::round(value * 1024) / 1024);
}

EvidenceGroup evidence_of(const RankedTest& test, const Change& change) {
  const auto row = std::ranges::lower_bound(change.evidence, test.path, {}, &TestEvidence::test);
  if (row == change.evidence.end() || row->test != test.path) return {.share = test.probability};
  return {.execution = to_thousandths(margin_of(Feature::execution, row->execution)),
          .similarity = to_thousandths(margin_of(Feature::case_similarity, row->similarity)),
          .share = test.probability};
}

std::vector<float> work_curve(const Plan& plan, Micros work) {
  std::vector<float> curve;
  for (int lift = k_highest_lift; lift >= k_lowest_lift; --lift) {
    Ranks taken = plan.all();
    std::erase_if(taken, [&, cut = score_at(lift, work)](Rank rank) {
      return plan.tests[rank].priority == Priority::normal && plan.traced_score(rank) > cut;
    });
    curve.push_back(to_thousandths(seconds_of(plan.expected_time(taken)) / seconds_of(std::max<Micros>(1, work))));
  }
  return curve;
}

double added_margin(const EvidenceGroup& group, const EvidencePowers& powers) {
  return ((powers.execution - 1.0) * group.execution) + ((powers.similarity - 1.0) * group.similarity);
}

// The logarithm of the odds that these groups have together under other powers.
double log_odds(const auto& groups, const EvidencePowers& powers, const auto& group_of) {
  double odds = 1e-30;
  for (const auto& each : groups) {
    const EvidenceGroup& group = std::invoke(group_of, each);
    odds += group.share * portable_exp(added_margin(group, powers));
  }
  return portable_log(odds);
}

}  // namespace

double lift_of(double score, Micros work) {
  return ((0.5 - score) * k_score_range) + (portable_log(seconds_of(std::max<Micros>(1, work))) / 2);
}

double score_at(double lift, Micros work) {
  return (lift_of(0, work) - lift) / k_score_range;
}

FaultRanking ranking_of_fault(const Plan& plan, const Change& change, std::span<const TestPath> failed) {
  const Micros work = plan.expected_time(plan.all());
  FaultRanking ranking;
  std::map<std::pair<long, long>, double> shares;
  for (const Rank rank : plan.all()) {
    const RankedTest& test = plan.tests[rank];
    const EvidenceGroup own = evidence_of(test, change);
    shares[{std::lround(2 * own.execution), std::lround(2 * own.similarity)}] += own.share;
    if (test.priority == Priority::normal && sorted_contains(failed, test.path))
      ranking.failures.push_back({.lift = to_thousandths(lift_of(plan.traced_score(rank), work)), .evidence = own});
  }
  if (ranking.failures.empty()) return {};
  for (const auto& [halves, share] : shares) {
    ranking.groups.push_back({.execution = static_cast<float>(halves.first) / 2,
                              .similarity = static_cast<float>(halves.second) / 2,
                              .share = static_cast<float>(share)});
  }
  ranking.work = work_curve(plan, work);
  return ranking;
}

double best_lift(const FaultRanking& ranking, const EvidencePowers& powers) {
  double best = k_lowest_lift;
  for (const auto& failure : ranking.failures)
    best = std::max(best, failure.lift + added_margin(failure.evidence, powers));
  // Shares add up to 1, so what the other tests gain is lost to these.
  return best - log_odds(ranking.groups, powers, std::identity()) + log_odds(ranking.groups, {}, std::identity());
}

double work_share_at(const FaultRanking& ranking, double lift) {
  const double place = std::max(0.0, k_highest_lift - lift);
  if (place + 1 >= static_cast<double>(ranking.work.size())) return 1;
  const auto below = static_cast<std::size_t>(place);
  return std::lerp(ranking.work[below], ranking.work[below + 1], place - static_cast<double>(below));
}

EvidencePowers fit_powers(std::span<const FaultRanking* const> rankings) {
  const auto loss_of = [&](const EvidencePowers& powers) {
    double loss = 0;
    for (const double power : {powers.execution, powers.similarity})
      loss += (power - 1) * (power - 1) / (2 * k_spread_of_powers * k_spread_of_powers);
    for (const FaultRanking* ranking : rankings) {
      loss += log_odds(ranking->groups, powers, std::identity()) -
              log_odds(ranking->failures, powers, &RankedFailure::evidence);
    }
    return loss;
  };
  EvidencePowers best;
  double least = loss_of(best);
  // The steps add up to less than 1, so evidence never comes to count against a test.
  for (const float step : {0.25F, 0.25F, 0.125F, 0.125F, 0.0625F}) {
    for (const auto power : {&EvidencePowers::execution, &EvidencePowers::similarity}) {
      const EvidencePowers from = best;
      for (const float signed_step : {step, -step}) {
        EvidencePowers trial = from;
        trial.*power += signed_step;
        if (const double loss = loss_of(trial); loss < least) std::tie(best, least) = std::pair(trial, loss);
      }
    }
  }
  return best;
}

}  // namespace smart_tests
