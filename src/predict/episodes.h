#pragma once

// What the past episodes say of each test. They are kept whole, not as counters for pairs of file and test: that bounds
// the memory, lets a flake be taken back, and lets a change be compared with past ones as a whole.

#include <string_view>
#include <vector>

#include "predict/history.h"

namespace smart_tests {

// Shares are scaled so that an average test has 1.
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
  float fails_with_last = 0;  // In episodes like the latest.
  float follows_last = 0;     // In the episodes after those.

  float after_file = 0;  // How often it newly failed when one of these files changed, for the file where that is most.
  std::uint32_t failures_after_file = 0;
  std::string_view file;
  float after_folder = 0;
  float after_like_change = 0;  // Its share of new failures, with episodes weighted by how like this change theirs was.
  float any_after_like_change = 0;
  float edited_with_change = 0;
  float edited_lately = 0;
  float namesake_lately = 0;
};

struct EpisodeSummary {
  std::vector<EpisodeSignals> tests;  // By TestIndex.
  // By Standing: how many times its even share of the failures, and of the new failures, such a test has had.
  std::array<double, k_standings> lift{};
  std::array<double, k_standings> new_lift{};
  std::size_t episodes = 0;
  double branch_builds_ago = k_never;
};

// The views lead into `change`.
EpisodeSummary summarise_episodes(const History& history, const Change& change, std::string_view line,
                                  std::optional<FlavorIndex> flavor, std::size_t candidates);

// A change's files, folders and words, sorted.
std::vector<Term> terms_of(const Change& change);

void remember_episode(History& history, Episode episode);

}  // namespace smart_tests
