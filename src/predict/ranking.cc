#include "predict/ranking.h"

#include <algorithm>
#include <tuple>

#include "base/digest.h"
#include "base/sorted.h"
#include "domain/file_names.h"
#include "predict/calibration.h"

namespace smart_tests {
namespace {

// Why a test is selected under any confidence, or "".
std::string_view urgency_of(const Features& test) {
  if (test.hollow) return "";
  if (test.red_here) return "failed last time on this branch";
  if (test.is_new) return "new: it has no recorded result";
  return test.change.own_file_changed ? "its own file changed" : "";
}

Priority priority_of(const Features& test) {
  if (test.hollow) return Priority::hollow;
  return urgency_of(test).empty() ? Priority::normal : Priority::urgent;
}

std::string reason_of(const Features& test, const Model& model) {
  if (test.hollow) return "holds no tests";
  const auto urgency = urgency_of(test);
  return urgency.empty() ? model.reason(test) : std::string(urgency);
}

// The chance of a failure that would be new, and that only the cut can miss.
double weight_of(const Features& test, float probability) {
  return priority_of(test) == Priority::normal && (test.past == nullptr || !test.past->red) ? probability : 0;
}

bool is_learning_run(std::string_view seed, double share) {
  constexpr std::uint64_t k_lots = 1'000'000;
  return static_cast<double>(stable_hash(seed) % k_lots) < share * k_lots;
}

}  // namespace

std::vector<RankedTest> rank_tests(const History& history, const Question& question, const Model& model,
                                   Reasons reasons) {
  const auto features = features_of(history, question);
  const auto probabilities = model.probabilities(features);

  // Ties go by a hash of the name: the alphabet would put whole folders last.
  std::vector<std::tuple<Priority, double, std::uint64_t, std::size_t>> order;
  order.reserve(features.size());
  double total_weight = 0;
  for (std::size_t n = 0; n < features.size(); ++n) {
    const double density = features[n].hollow ? 0 : probabilities[n] / seconds_of(features[n].expected);
    order.emplace_back(priority_of(features[n]), -density, stable_hash(question.candidates[n].text()), n);
    total_weight += weight_of(features[n], probabilities[n]);
  }
  std::ranges::sort(order);

  std::vector<RankedTest> ranked;
  ranked.reserve(order.size());
  double weight_ahead = 0;
  for (const auto& [priority, density, tie, n] : order) {
    const Features& test = features[n];
    ranked.push_back({.path = question.candidates[n],
                      .priority = priority,
                      .is_new = test.is_new,
                      .expected = test.expected,
                      .probability = test.hollow ? 0 : probabilities[n],
                      .depth = total_weight > 0 ? static_cast<float>(weight_ahead / total_weight) : 0,
                      .reason = reasons == Reasons::give ? reason_of(test, model) : ""});
    weight_ahead += weight_of(test, probabilities[n]);
  }
  return ranked;
}

Plan make_plan(const History& history, const Question& question, const Build& build, const Rules& rules,
               std::span<const TestPath> unloadable, const Model& model) {
  Plan plan{.code = build.code(),
            .tests = rank_tests(history, question, model, Reasons::give),
            .break_depths = break_depths(history, question.change.known),
            .change_known = question.change.known,
            .change = question.change.description,
            .run_all_trigger = rules.run_all_trigger(question.change),
            .seed = build.seed(),
            .learning_run = is_learning_run(build.seed(), rules.learning_share)};
  for (auto& test : plan.tests) {
    plan.has_history |= !test.is_new && test.priority != Priority::hollow;
    const bool failed_to_load = sorted_contains(unloadable, test.path);
    if (failed_to_load || (rules.is_critical(test.path) && !is_support_file(test.path.file()))) {
      test.priority = Priority::required;
      test.reason = failed_to_load ? "the runner could not load it" : "tagged critical";
    }
  }
  std::ranges::stable_partition(plan.tests, [](const RankedTest& test) { return test.priority == Priority::required; });
  return plan;
}

}  // namespace smart_tests
