#include "predict/reasons.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "base/sorted.h"
#include "base/text.h"
#include "predict/model.h"
#include "predict/row_cache.h"

namespace smart_tests {
namespace {

// Evidence that raised the odds by less than a fifth is not worth a mention.
constexpr double k_least_lift = 0.18;
constexpr std::size_t k_most_phrases = 3;
constexpr double k_unusual_length = 4;

std::string failure_record(std::uint64_t failures, std::uint32_t runs) {
  const std::uint32_t span = std::min(10U, runs);
  const int failed = std::popcount(failures & ((1U << span) - 1));
  if (failed == 0) return failures == 0 ? "" : "last failed " + counted(std::countr_zero(failures) + 1, "run") + " ago";
  return span == 1 ? "failed its only run" : fmt::format("failed {} of its last {} runs", failed, span);
}

// Puts one kind of evidence into words; "" where the model went by the lack of something.
class Wording {
 public:
  Wording(const History& history, const Question& question, const Features& test)
      : history_(history), question_(question), test_(test) {}

  [[nodiscard]] std::string of(Evidence evidence) const {
    switch (evidence) {
      case Evidence::novelty:
        return novelty();
      case Evidence::failures:
        return failures();
      case Evidence::flakes:
        return when(Feature::flake_rate, "has been flaky");
      case Evidence::branch:
        return branch();
      case Evidence::flavor:
        return flavor();
      case Evidence::related_tests:
        return has(Feature::fails_with_last) || has(Feature::follows_last)
                   ? "tends to fail along with the tests that failed last"
                   : when(Feature::folder_share, "tests beside it have failed lately");
      case Evidence::past_changes:
        return past_changes();
      case Evidence::recent_edits:
        return has(Feature::edited_lately) ? "was edited lately"
                                           : when(Feature::namesake_lately, "what it is named after changed lately");
      case Evidence::own_file:
        return when(Feature::own_file, k_own_file_changed);
      case Evidence::name:
        return name();
      case Evidence::path:
        return changed("has a path like", test_.names.similar_path);
      case Evidence::standing:
        return test_.names.namesake.empty() || test_.already_red() ? failures() : name();
      case Evidence::duration:
        return test_.row.value(Feature::relative_duration) > 2 ? "is long, and long tests fail more often" : "";
      case Evidence::circumstances:
        return "";
      case Evidence::similarity:
      case Evidence::reach:
      case Evidence::co_change:
        break;
    }
    return from_source(evidence);
  }

  [[nodiscard]] std::string nothing_special() const {
    std::string link = question_.change.known ? "little links it to the change" : "the change is unknown";
    if (test_.past == nullptr || test_.past->runs == 0) return link;
    const std::string record = failures();
    return link + "; " + (record.empty() ? "has never failed" : record);
  }

 private:
  [[nodiscard]] bool has(Feature feature) const { return test_.row[feature] > 0; }

  [[nodiscard]] std::string when(Feature feature, std::string_view words) const {
    return has(feature) ? std::string(words) : "";
  }

  // A test's own file is told apart.
  [[nodiscard]] std::string changed(std::string_view verb, std::string_view file) const {
    return file.empty() || test_.names.own_file ? "" : fmt::format("{} {}, which changed", verb, file);
  }

  [[nodiscard]] std::string novelty() const {
    if (test_.past == nullptr || test_.past->runs == 0) return "";
    const std::uint32_t idle = history_.builds - test_.past->last_build - 1;
    if (idle > 1) return fmt::format("has not run for {} builds", idle);
    return test_.past->runs < 20 && test_.past->first_build > 0 ? "has had only " + counted(test_.past->runs, "run")
                                                                : "";
  }

  [[nodiscard]] std::string failures() const {
    if (test_.past == nullptr || test_.past->failures == 0) return "";
    const std::string record = failure_record(test_.past->recent_failures, test_.past->runs);
    return record.empty() ? fmt::format("failed {} of its {} runs", test_.past->failures, test_.past->runs) : record;
  }

  [[nodiscard]] std::string branch() const {
    if (!test_.urgency().empty() && (test_.red_here || test_.inherits_failure())) return std::string(test_.urgency());
    return test_.red_on_base_branch ? "is failing on the base branch" : failures();
  }

  [[nodiscard]] std::string flavor() const {
    const FlavorStats* stats =
        test_.past != nullptr ? test_.past->in(history_.flavor_index(question_.flavor)) : nullptr;
    if (stats == nullptr || test_.past->flavors.size() == 1 || stats->recent_failures == 0) return failures();
    return failure_record(stats->recent_failures, stats->runs) + " in this flavor";
  }

  [[nodiscard]] std::string past_changes() const {
    if (test_.failures_after > 0)
      return fmt::format("failed after {} to {}", counted(test_.failures_after, "earlier change"), test_.failed_after);
    return when(Feature::any_after_like_change, "failed after changes like this one");
  }

  [[nodiscard]] std::string name() const {
    return test_.names.namesake.empty() ? changed("has a name like", test_.names.similar_name)
                                        : changed("is named after", test_.names.namesake);
  }

  [[nodiscard]] std::string from_source(Evidence evidence) const {
    static const Relevance k_none;
    const Relevance& found = test_.names.relevance != nullptr ? *test_.names.relevance : k_none;
    if (evidence == Evidence::similarity)
      return found.similar_to.empty() || test_.names.own_file ? "" : "its text is like the diff of " + found.similar_to;
    if (evidence == Evidence::reach && found.steps > 1)
      return changed(fmt::format("is {} steps from", found.steps), found.reaches);
    if (evidence == Evidence::reach) return changed(found.imports ? "imports" : "uses a name from", found.reaches);
    return found.changes_with.empty() ? when(Feature::edited_with_change, "was edited in changes like this one")
                                      : changed("has been edited together with", found.changes_with);
  }

  const History& history_;
  const Question& question_;
  const Features& test_;
};

// The lower quartile of each kind, over a sample: evidence that half of the tests share is still worth telling.
EvidenceWeights typical_weights(std::span<const Features> features, const Forest& prior, const Forest& project) {
  std::vector<EvidenceWeights> sample;
  for (std::size_t n = 0; n < features.size(); n += 1 + (features.size() / 256)) {
    if (!features[n].hollow) sample.push_back(evidence_for(prior, project, features[n].row));
  }
  EvidenceWeights typical{};
  for (std::size_t kind = 0; kind < typical.size() && !sample.empty(); ++kind) {
    const auto quartile = sample.begin() + (std::ssize(sample) / 4);
    std::ranges::nth_element(sample, quartile, {}, [&](const EvidenceWeights& each) { return each.at(kind); });
    typical.at(kind) = quartile->at(kind);
  }
  return typical;
}

// Kinds that come to the same words count together.
std::vector<std::string> strongest_phrases(const Wording& wording, const EvidenceWeights& weights,
                                           const EvidenceWeights& typical) {
  std::vector<std::pair<double, std::string>> lifts;
  for (std::size_t kind = 0; kind < weights.size(); ++kind) {
    const double lift = weights.at(kind) - typical.at(kind);
    std::string words = lift > k_least_lift / 4 ? wording.of(static_cast<Evidence>(kind)) : "";
    if (words.empty()) continue;
    const auto same = std::ranges::find(lifts, words, &decltype(lifts)::value_type::second);
    (same != lifts.end() ? *same : lifts.emplace_back(0, std::move(words))).first += lift;
  }
  std::ranges::sort(lifts, std::greater<>());
  std::vector<std::string> phrases;
  for (auto& [lift, words] : lifts) {
    if (lift >= std::max(k_least_lift, lifts.front().first / 4)) phrases.push_back(std::move(words));
  }
  return phrases;
}

}  // namespace

std::vector<std::string> reasons_for(const History& history, const Question& question,
                                     std::span<const Features> features, const Forest& prior) {
  const Forest& project = history.model.forest;
  const EvidenceWeights typical = typical_weights(features, prior, project);
  std::vector<std::string> reasons;
  reasons.reserve(features.size());
  RowCache weights_of([&](const FeatureRow& row) { return evidence_for(prior, project, row); });
  for (const auto& test : features) {
    if (test.hollow) {
      reasons.emplace_back("holds no tests");
      continue;
    }
    const Wording wording(history, question, test);
    std::vector<std::string> phrases;
    if (!test.urgency().empty()) phrases.emplace_back(test.urgency());
    for (auto& phrase : strongest_phrases(wording, weights_of(test.row), typical)) {
      if (phrases.size() < k_most_phrases && !contains(phrases, phrase)) phrases.push_back(std::move(phrase));
    }
    if (phrases.empty()) phrases.push_back(wording.nothing_special());
    const double length = test.row.value(Feature::relative_duration);
    if (length >= k_unusual_length) phrases.emplace_back("moved down for being slow");
    if (length <= 1 / k_unusual_length) phrases.emplace_back("moved up for being quick");
    reasons.push_back(join(phrases, "; "));
  }
  return reasons;
}

}  // namespace smart_tests
