#include "predict/reasons.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "base/sorted.h"
#include "base/text.h"
#include "domain/file_names.h"
#include "predict/model.h"

namespace smart_tests {
namespace {

// Evidence that raised the odds by less than a fifth is not worth a mention.
constexpr double k_least_lift = 0.18;
constexpr std::size_t k_most_phrases = 3;
constexpr double k_unusual_length = 4;

// The texts are in the order of Urgency.
constexpr std::array k_urgencies{"",
                                 "failed last time on this branch",
                                 "has failed on this code",
                                 "failed on the commit that this change starts from",
                                 "new: it has no recorded result",
                                 "its own file changed"};

std::string words_of(Urgency urgency) {
  return k_urgencies.at(static_cast<std::size_t>(urgency));
}

std::string failure_record(std::uint64_t failures, std::uint32_t runs) {
  const std::uint32_t span = std::min(10U, runs);
  const int failed = std::popcount(failures & ((1U << span) - 1));
  if (failed == 0) return failures == 0 ? "" : "last failed " + counted(std::countr_zero(failures) + 1, "run") + " ago";
  return span == 1 ? "failed its only run" : fmt::format("failed {} of its last {} runs", failed, span);
}

// Many folders have a file with one of these names, so it says something only within its own.
bool is_named_after(const TestPath& test, const std::string& changed) {
  constexpr std::array k_common_names{"index", "main", "mod", "lib", "utils", "types", "page", "route"};
  if (is_named_as_test(changed)) return false;
  if (!contains(k_common_names, before_first(base_name(changed), "."))) return true;
  const std::string own = test.file();
  return folder_of(changed).empty() || contains(split(folder_of(own), "/"), base_name(folder_of(changed)));
}

// Puts one kind of evidence into words. The result is "" where the model went by the absence of something.
class Wording {
 public:
  Wording(const Clue& clue, Explainer::Traits traits) : clue_(clue), traits_(traits) {}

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
        return when(Feature::own_file, words_of(Urgency::edited));
      case Evidence::name:
        return name();
      case Evidence::path:
        return changed("has a path like", clue_.similar_path);
      case Evidence::standing:
        return clue_.namesake.empty() || clue_.is_already_failing ? failures() : name();
      case Evidence::duration:
        return traits_.is_long && clue_.row.value(Feature::relative_duration) > 2
                   ? "is long, and long tests fail more often"
                   : "";
      case Evidence::circumstances:
        return "";
      case Evidence::execution:
        return trace();
      case Evidence::case_similarity:
        return when(Feature::case_similarity, "its own text is like the diff");
      case Evidence::similarity:
      case Evidence::reach:
      case Evidence::co_change:
        break;
    }
    return from_source(evidence);
  }

  [[nodiscard]] std::string trace() const {
    if (clue_.edited_file.empty()) return "";
    const std::string file = clue_.edited_file.file();
    if (clue_.edited_line == 0)
      return fmt::format("{} {}, which changed", clue_.is_direct ? "reads" : "depends on", file);
    return fmt::format("{} {}:{}, which changed", clue_.is_direct ? "executes the function at" : "may use the code at",
                       file, clue_.edited_line);
  }

  [[nodiscard]] std::string nothing_special(bool change_known) const {
    std::string link = from_source(Evidence::reach);
    if (link.empty()) link = change_known ? "little links it to the change" : "the change is unknown";
    if (clue_.runs == 0) return link;
    const std::string record = failures();
    if (!record.empty()) return link + "; " + record;
    return link + (has(Feature::flake_rate) ? "; has been flaky" : "; has never failed");
  }

 private:
  [[nodiscard]] bool has(Feature feature) const { return clue_.row[feature] > 0; }
  [[nodiscard]] std::string when(Feature feature, std::string_view words) const {
    return has(feature) ? std::string(words) : "";
  }
  // Names a changed file as a reason. Returns "" if the test's own file changed, since that is the reason to give.
  [[nodiscard]] std::string changed(std::string_view verb, const TestPath& file) const {
    return file.empty() || clue_.is_own_file_changed ? "" : fmt::format("{} {}, which changed", verb, file.file());
  }

  [[nodiscard]] std::string novelty() const {
    if (clue_.runs == 0) return "";
    if (clue_.idle_builds > 1) return fmt::format("has not run for {} builds", clue_.idle_builds);
    return clue_.joined_later ? "has had only " + counted(clue_.runs, "run") : "";
  }

  [[nodiscard]] std::string failures() const {
    if (clue_.failures == 0) return "";
    const std::string record = failure_record(clue_.recent_failures, clue_.runs);
    return record.empty() ? fmt::format("failed {} of its {} runs", clue_.failures, clue_.runs) : record;
  }

  [[nodiscard]] std::string branch() const {
    if (clue_.is_urgent_for_a_failure) return words_of(clue_.urgency);
    return clue_.is_failing_on_base_branch ? "is failing on the base branch" : failures();
  }

  [[nodiscard]] std::string flavor() const {
    if (clue_.recent_failures_in_flavor == 0) return failures();
    return failure_record(clue_.recent_failures_in_flavor, clue_.flavor_runs) + " in this flavor";
  }

  [[nodiscard]] std::string past_changes() const {
    if (clue_.failures_after == 0) return when(Feature::any_after_like_change, "failed after changes like this one");
    return fmt::format("failed after {} to {}", counted(clue_.failures_after, "earlier change"),
                       clue_.failed_after.file());
  }

  [[nodiscard]] std::string name() const {
    if (clue_.namesake.empty()) return changed("has a name like", clue_.similar_name);
    return traits_.is_named_after_namesake ? changed("is named after", clue_.namesake) : "";
  }

  [[nodiscard]] std::string from_source(Evidence evidence) const {
    if (evidence == Evidence::similarity) {
      return clue_.similar_to.empty() || clue_.is_own_file_changed
                 ? ""
                 : "its text is like the diff of " + clue_.similar_to.file();
    }
    if (evidence == Evidence::reach && clue_.steps > 1)
      return changed(fmt::format("is {} steps from", clue_.steps), clue_.reaches);
    if (evidence == Evidence::reach)
      return changed(clue_.is_reached_by_import ? "imports" : "uses a name from", clue_.reaches);
    return clue_.changes_with.empty() ? when(Feature::edited_with_change, "was edited in changes like this one")
                                      : changed("has been edited together with", clue_.changes_with);
  }

  const Clue& clue_;
  Explainer::Traits traits_;
};

// The weights of a typical candidate. Each is the lower quartile and not the median, since evidence that half of the
// tests share is still worth telling.
EvidenceWeights typical_weights(const Clues& clues, const Forest& prior, const Forest& project) {
  std::vector<EvidenceWeights> sample;
  sample.reserve(clues.sample.size());
  for (const auto number : clues.sample)
    sample.push_back(evidence_for(prior, project, clues.distinct.at(number - 1).row));
  EvidenceWeights typical{};
  for (std::size_t kind = 0; kind < typical.size() && !sample.empty(); ++kind) {
    const auto quartile = sample.begin() + (std::ssize(sample) / 4);
    std::ranges::nth_element(sample, quartile, {}, [&](const EvidenceWeights& each) { return each.at(kind); });
    typical.at(kind) = quartile->at(kind);
  }
  return typical;
}

// The phrases for the strongest evidence, strongest first. Kinds of evidence that give the same words are added up.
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

Explainer::Explainer(const Plan& plan, const Clues& clues, const Forest& prior, const Forest& project)
    : change_known_(plan.change_known),
      is_untimed_(plan.is_untimed),
      clues_(clues),
      prior_(prior),
      project_(project),
      typical_(typical_weights(clues, prior, project)) {}

const std::string& Explainer::reason_of(const RankedTest& test) {
  if (!test.reason.empty() || test.clue == 0) return test.reason.value();
  const Clue& clue = clues_.distinct.at(test.clue - 1);
  const Traits traits{
      .is_long = !is_untimed_ && test.expected >= k_second,
      .is_named_after_namesake = !clue.namesake.empty() &&
                                 is_named_after(test.source.empty() ? test.path : test.source, clue.namesake.file())};
  std::string& reason = reasons_[{test.clue, traits}];
  if (reason.empty()) reason = words_for(clue, traits);
  return reason;
}

std::string Explainer::words_for(const Clue& clue, Traits traits) const {
  const Wording wording(clue, traits);
  std::vector<std::string> phrases;
  if (clue.urgency != Urgency::none) phrases.push_back(words_of(clue.urgency));
  // Under a selection by traces this is why the test runs, however little it weighs in the ranking.
  if (std::string traced = wording.trace(); !traced.empty()) phrases.push_back(std::move(traced));
  for (auto& phrase : strongest_phrases(wording, evidence_for(prior_, project_, clue.row), typical_)) {
    if (phrases.size() < k_most_phrases && !contains(phrases, phrase)) phrases.push_back(std::move(phrase));
  }
  if (phrases.empty()) phrases.push_back(wording.nothing_special(change_known_));
  const double length = clue.row.value(Feature::relative_duration);
  if (length >= k_unusual_length)
    phrases.emplace_back(traits.is_long ? "moved down for being slow" : "moved down for being slower than most");
  if (length <= 1 / k_unusual_length) phrases.emplace_back("moved up for being quick");
  return join(phrases, "; ");
}

}  // namespace smart_tests
