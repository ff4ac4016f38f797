#pragma once

// Derives signals for each test from the episodes, which are past runs with their changes and failures. Episodes are
// kept whole, not as counters for pairs of file and test: that bounds the memory, lets a flake be taken back, and lets
// a change be compared with past ones as a whole.

#include <deque>
#include <string_view>
#include <vector>

#include "predict/history.h"

namespace smart_tests {

// What the episodes say of one test. Most fields become the features of the same name in predict/feature_row.h. Shares
// are scaled so that an average test has 1.
struct EpisodeSignals {
  double episodes_since_failure = k_never;
  double builds_since_failure = k_never;
  float share_fast = 0;
  float share_medium = 0;
  float share_slow = 0;
  float new_share_fast = 0;
  float new_share_slow = 0;
  float flavor_share = 0;
  float branch_share = 0;
  float fails_with_last = 0;  // Its share of the episodes whose failures were like the latest one's.
  float follows_last = 0;     // Its share of the episodes that came right after such episodes.

  // The highest rate at which the test newly failed after a change to one of the changed files. That file is `file`.
  float after_file = 0;
  std::uint32_t failures_after_file = 0;
  std::string_view file;
  float after_folder = 0;
  // Its share of new failures, with each episode weighted by how similar its change was to this one.
  float after_like_change = 0;
  float any_after_like_change = 0;
  float edited_with_change = 0;
  float edited_lately = 0;
  float namesake_lately = 0;
};

// The signals of each test, by TestIndex. Most tests have had no part in any episode, and they take no room.
class SignalsByTest {
 public:
  explicit SignalsByTest(std::size_t tests = 0) : slots_(tests) {}

  EpisodeSignals& operator[](TestIndex test) {
    if (slots_[test] == 0) slots_[test] = static_cast<std::uint32_t>(signals_.size());
    if (slots_[test] == signals_.size()) signals_.emplace_back();
    return signals_[slots_[test]];
  }
  // All tests without signals share the first entry, which keeps its defaults.
  [[nodiscard]] const EpisodeSignals& of(std::optional<TestIndex> test) const {
    return signals_[test ? slots_[*test] : 0];
  }
  [[nodiscard]] std::size_t size() const { return slots_.size(); }
  std::deque<EpisodeSignals>& in_use() { return signals_; }

 private:
  std::vector<std::uint32_t> slots_;
  std::deque<EpisodeSignals> signals_ = std::deque<EpisodeSignals>(1);
};

struct EpisodeSummary {
  SignalsByTest tests;
  // For each TestState, the share of failures (and of new failures) that its tests had, divided by their share of
  // tests.
  std::array<double, k_standings> lift{};
  std::array<double, k_standings> new_lift{};
  std::size_t episodes = 0;
  double branch_builds_ago = k_never;
};

// The string views in the result point into `change`.
EpisodeSummary summarise_episodes(const History& history, const Change& change, std::string_view line,
                                  std::optional<FlavorIndex> flavor, std::size_t candidates);

// The hashes of a change's files, folders and words, sorted.
std::vector<Term> terms_of(const Change& change);

void remember_episode(History& history, Episode episode);

}  // namespace smart_tests
