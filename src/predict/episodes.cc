#include "predict/episodes.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "base/portable_math.h"
#include "base/sorted.h"
#include "base/text.h"
#include "domain/file_names.h"

namespace smart_tests {
namespace {

constexpr std::size_t k_failing_kept = 1000;
constexpr std::size_t k_green_kept = 500;
constexpr std::size_t k_files_compared = 100;
constexpr std::size_t k_tests_kept = 300;

// A term's kind is in its two lowest bits.
enum class Kind : std::uint8_t { file, folder, word };

Term tagged(Term term, Kind kind) {
  return (term << 2) | static_cast<Term>(kind);
}
Kind kind_of(Term term) {
  return static_cast<Kind>(term & 3);
}

// Samples files evenly from the whole change, so that a large change is not judged by its first folder.
std::vector<std::string_view> compared_files(const Change& change) {
  std::vector<std::string_view> files;
  const std::size_t step = 1 + (change.paths.size() / (k_files_compared + 1));
  for (std::size_t n = 0; n < change.paths.size() && change.known; n += step) files.emplace_back(change.paths[n]);
  return files;
}

// A weighted mean over episodes, with `prior` empty ones added so that a single episode proves little.
class Mean {
 public:
  Mean(float EpisodeSignals::* field, double prior) : field_(field), total_(prior) {}

  void add(const Episode& episode, double weight, bool only_new, SignalsByTest& tests) {
    const auto counts = [&](const Episode::Failure& failure) { return failure.is_new || !only_new; };
    const auto counted = only_new ? std::ranges::count_if(episode.failures, counts) : episode.failure_count;
    if (counted == 0 || weight < 1e-4) return;
    total_ += weight;
    for (const auto& failure : episode.failures) {
      if (counts(failure)) tests[failure.test].*field_ += static_cast<float>(weight / static_cast<double>(counted));
    }
  }

  void finish(SignalsByTest& tests, std::size_t candidates) const {
    const auto scale = static_cast<float>(static_cast<double>(candidates) / total_);
    for (auto& test : tests.in_use()) test.*field_ *= scale;
  }

 private:
  float EpisodeSignals::* field_;
  double total_;
};

// The cosine similarity of two sets of failed tests.
double likeness(const Episode& one, const std::vector<bool>& other, std::size_t other_size) {
  const auto common = std::ranges::count_if(one.failures, [&](const auto& failure) { return other[failure.test]; });
  return static_cast<double>(common) / std::sqrt(static_cast<double>(one.failures.size() * other_size));
}

// `failing` is newest first.
void add_failure_signals(const History& history, std::span<const Episode* const> failing, Term line,
                         std::optional<FlavorIndex> flavor, std::size_t candidates, SignalsByTest& tests) {
  using S = EpisodeSignals;
  Mean fast(&S::share_fast, 0.1);
  Mean medium(&S::share_medium, 0.5);
  Mean slow(&S::share_slow, 1);
  Mean new_fast(&S::new_share_fast, 0.5);
  Mean new_slow(&S::new_share_slow, 1);
  Mean in_flavor(&S::flavor_share, 0.5);
  Mean on_branch(&S::branch_share, 0.5);
  Mean with_last(&S::fails_with_last, 0.5);
  Mean after_last(&S::follows_last, 0.5);
  std::vector<bool> last(tests.size());
  for (const auto& failure : failing.front()->failures) last[failure.test] = true;

  std::array<double, 5> weights{1, 1, 1, 1, 1};
  for (std::size_t age = 0; age < failing.size(); ++age) {
    const Episode& episode = *failing[age];
    for (const auto& failure : episode.failures) {
      S& test = tests[failure.test];
      test.episodes_since_failure = std::min(test.episodes_since_failure, static_cast<double>(age));
      test.builds_since_failure = std::min<double>(test.builds_since_failure, history.builds - episode.build);
    }
    fast.add(episode, weights[0], false, tests);
    medium.add(episode, weights[1], false, tests);
    slow.add(episode, weights[2], false, tests);
    new_fast.add(episode, weights[1], true, tests);
    new_slow.add(episode, weights[2], true, tests);
    if (episode.flavor == flavor) in_flavor.add(episode, std::exchange(weights[3], weights[3] * 0.95), false, tests);
    if (episode.line == line) on_branch.add(episode, std::exchange(weights[4], weights[4] * 0.7), false, tests);
    if (const double like = age > 0 ? likeness(episode, last, failing.front()->failures.size()) : 0; like > 0) {
      with_last.add(episode, like * like * weights[2], false, tests);
      after_last.add(*failing[age - 1], like * like * weights[2], false, tests);
    }
    weights[0] *= 0.7;
    weights[1] *= 0.95;
    weights[2] *= 0.993;
  }
  for (const Mean& mean : {fast, medium, slow, new_fast, new_slow, in_flavor, on_branch, with_last, after_last})
    mean.finish(tests, candidates);
}

std::array<double, k_standings> standing_lifts(std::span<const Episode* const> failing, bool only_new) {
  std::array<double, k_standings> actual{};
  std::array<double, k_standings> even{};
  double weight = 1;
  for (const Episode* episode : failing) {
    const auto counts = [&](const Episode::Failure& failure) { return failure.is_new || !only_new; };
    const auto failures = static_cast<double>(std::ranges::count_if(episode->failures, counts));
    if (failures == 0) continue;
    const double tests = std::accumulate(episode->standings.begin(), episode->standings.end(), 0.0);
    for (std::size_t n = 0; n < k_standings; ++n) even.at(n) += weight * episode->standings.at(n) / tests;
    for (const auto& failure : episode->failures) {
      if (counts(failure)) actual.at(static_cast<std::size_t>(failure.standing)) += weight / failures;
    }
    weight *= 0.98;
  }
  for (std::size_t n = 0; n < k_standings; ++n) actual.at(n) = (actual.at(n) + 0.1) / (even.at(n) + 0.1);
  return actual;
}

// For each term of a change, the episodes that share it, newest first.
class ChangeMatches {
 public:
  ChangeMatches(const History& history, const Change& change)
      : history_(history), change_(change), terms_(terms_of(change)), matches_(terms_.size()) {
    // A bit filter rejects most terms of most episodes without a search.
    std::vector<bool> maybe(k_filter);
    for (const Term term : terms_) maybe[term % k_filter] = true;
    for (std::size_t at = history.episodes.size(); at-- > 0 && !terms_.empty();) {
      for (const Term term : history.episodes[at].terms) {
        if (!maybe[term % k_filter]) continue;
        const auto found = std::ranges::lower_bound(terms_, term);
        if (found != terms_.end() && *found == term) matches_[found - terms_.begin()].push_back(at);
      }
    }
  }

  void add_pair_signals(SignalsByTest& tests) const {
    std::vector<std::uint32_t> hits(tests.size());
    for (const auto file : compared_files(change_)) {
      count_failures(tagged(term_of(file), Kind::file), hits, [&](TestIndex test, float rate) {
        if (rate <= tests[test].after_file) return;
        tests[test].after_file = rate;
        tests[test].failures_after_file = hits[test];
        tests[test].file = file;
      });
    }
    for (const Term term : terms_) {
      if (kind_of(term) != Kind::folder) continue;
      count_failures(term, hits, [&](TestIndex test, float rate) {
        tests[test].after_folder = std::max(tests[test].after_folder, rate);
      });
    }
  }

  void add_likeness_signals(std::size_t candidates, SignalsByTest& tests) const {
    const auto& episodes = history_.episodes;
    std::vector<double> common(episodes.size());
    double whole = 1e-9;
    for (std::size_t n = 0; n < terms_.size(); ++n) {
      const double rarity =
          portable_log(static_cast<double>(episodes.size() + 2) / static_cast<double>(matches_[n].size() + 1));
      whole += rarity;
      for (const auto at : matches_[n]) common[at] += rarity;
    }
    Mean of_new(&EpisodeSignals::after_like_change, 0.02);
    Mean of_any(&EpisodeSignals::any_after_like_change, 0.02);
    double recency = 1;
    for (std::size_t at = episodes.size(); at-- > 0; recency *= 0.998) {
      if (common[at] == 0) continue;
      const double cosine =
          common[at] / whole *
          std::sqrt(static_cast<double>(terms_.size()) / static_cast<double>(episodes[at].terms.size()));
      const double weight = cosine * cosine * recency;
      of_new.add(episodes[at], weight, true, tests);
      of_any.add(episodes[at], weight, false, tests);
      for (const TestIndex test : episodes[at].edited)
        tests[test].edited_with_change += static_cast<float>(weight / std::sqrt(episodes[at].edited.size()));
    }
    of_new.finish(tests, candidates);
    of_any.finish(tests, candidates);
  }

 private:
  static constexpr std::size_t k_filter = 65'521;

  // Calls `take` once for each test that newly failed in an episode with this term.
  void count_failures(Term term, std::vector<std::uint32_t>& hits, const auto& take) const {
    std::vector<TestIndex> failed;
    float breaks = 2;
    for (const auto at : matches_[std::ranges::lower_bound(terms_, term) - terms_.begin()]) {
      const auto& failures = history_.episodes[at].failures;
      if (std::ranges::any_of(failures, &Episode::Failure::is_new)) ++breaks;
      for (const auto& failure : failures) {
        if (failure.is_new && hits[failure.test]++ == 0) failed.push_back(failure.test);
      }
    }
    for (const TestIndex test : failed) {
      take(test, static_cast<float>(hits[test]) / breaks);
      hits[test] = 0;
    }
  }

  const History& history_;
  const Change& change_;
  std::vector<Term> terms_;
  std::vector<std::vector<std::size_t>> matches_;
};

}  // namespace

std::vector<Term> terms_of(const Change& change) {
  std::vector<Term> terms;
  for (const auto file : compared_files(change)) {
    terms.push_back(tagged(term_of(file), Kind::file));
    terms.push_back(tagged(term_of(folder_of(file)), Kind::folder));
    for (const Term word : words_of(before_first(base_name(file), "."))) terms.push_back(tagged(word, Kind::word));
    for (const Term word : words_of(folder_of(file))) terms.push_back(tagged(word, Kind::word));
  }
  sort_unique(terms);
  return terms;
}

EpisodeSummary summarise_episodes(const History& history, const Change& change, std::string_view line,
                                  std::optional<FlavorIndex> flavor, std::size_t candidates) {
  EpisodeSummary summary{.tests = SignalsByTest(history.tests().size())};
  const Term line_term = term_of(line);
  std::vector<const Episode*> failing;
  for (auto episode = history.episodes.rbegin(); episode != history.episodes.rend(); ++episode) {
    if (!episode->failures.empty()) failing.push_back(&*episode);
    const auto ago = static_cast<float>(history.builds - episode->build);
    if (episode->line == line_term) summary.branch_builds_ago = std::min<double>(summary.branch_builds_ago, ago);
    const float recency = 1 / (ago * std::sqrt(ago));
    for (const TestIndex test : episode->edited) summary.tests[test].edited_lately += recency;
    for (const TestIndex test : episode->namesakes) summary.tests[test].namesake_lately += recency;
  }
  summary.episodes = failing.size();
  summary.lift = standing_lifts(failing, false);
  summary.new_lift = standing_lifts(failing, true);
  if (!failing.empty()) add_failure_signals(history, failing, line_term, flavor, candidates, summary.tests);
  const ChangeMatches matches(history, change);
  matches.add_pair_signals(summary.tests);
  matches.add_likeness_signals(candidates, summary.tests);
  return summary;
}

void remember_episode(History& history, Episode episode) {
  episode.failure_count = static_cast<std::uint32_t>(episode.failures.size());
  keep_last(episode.failures, k_tests_kept);
  for (auto* tests : {&episode.edited, &episode.namesakes}) {
    if (tests->size() > k_tests_kept) tests->clear();
  }
  const bool green = episode.failures.empty();
  auto& episodes = history.episodes;
  episodes.push_back(std::move(episode));
  const auto alike = [&](const Episode& each) { return each.failures.empty() == green; };
  if (std::cmp_greater(std::ranges::count_if(episodes, alike), green ? k_green_kept : k_failing_kept)) {
    episodes.erase(std::ranges::find_if(episodes, alike));
  }
}

}  // namespace smart_tests
