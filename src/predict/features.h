#pragma once

// Computes the features of each candidate from the suite's history and the change. predict/feature_row.h lists them.

#include <span>
#include <string>
#include <vector>

#include "domain/build.h"
#include "predict/episodes.h"
#include "predict/history.h"
#include "predict/name_signals.h"

namespace smart_tests {

// The input of a ranking. Nothing else may affect one: not the clock, random numbers, or the results of this build.
struct RankingInput {
  std::span<const TestPath> candidates;  // Sorted, without duplicates.
  const Change& change;
  std::string line;
  std::string flavor;
  std::string code;
};

RankingInput ranking_input_of(std::span<const TestPath> candidates, const Change& change, const Build& build,
                              std::string flavor);

// Why a test is selected whatever the confidence. The values are stored, so add new ones only at the end.
enum class Urgency : std::uint8_t { none, failed_on_branch, failed_on_code, failed_at_base, is_new, edited };

// What is known of one candidate. The pointers point into the history and into the FeatureTable.
struct Features {
  const TestStats* past = nullptr;  // Null for a test that has never had a result.
  const NameSignals* names = nullptr;
  const TestEvidence* evidence = nullptr;  // Null if it has none. It points into the change.
  Micros expected = 0;
  float folder_share = 0;   // How much the other tests of its folder have failed lately.
  bool is_new : 1 = false;  // It has never been run, or has been edited since it ran and reported nothing.
  bool holds_no_tests : 1 = false;
  bool red_here : 1 = false;            // Its last run on this branch and flavor failed.
  bool red_on_this_code : 1 = false;    // It has failed on this very code, on whatever branch.
  bool red_at_base : 1 = false;         // It failed on the commit that the change starts from.
  bool red_on_base_branch : 1 = false;  // Its last run on the branch that this one starts from failed.

  // Whether the test failed last time, so that another failure would not be new.
  [[nodiscard]] bool already_red() const { return red_here || (past != nullptr && past->red); }
  // Whether the change edits the test itself, or something in its file that it may share.
  [[nodiscard]] bool is_edited() const { return names->own_file && (evidence == nullptr || !evidence->is_spared); }
  [[nodiscard]] TestState standing() const;
  [[nodiscard]] Urgency urgency() const;
  // How closely the source links the test to the change, from 0 to 1.
  [[nodiscard]] float relevance() const;
  [[nodiscard]] bool inherits_failure() const { return red_on_this_code || red_at_base || red_on_base_branch; }
};

// The features of each candidate, in the order of `input.candidates`. A row for the model is made only when it is asked
// for, since a green run needs none. The history and the change must outlive the table.
class FeatureTable {
 public:
  FeatureTable(const History& history, const RankingInput& input);
  FeatureTable(const FeatureTable&) = delete;
  FeatureTable& operator=(const FeatureTable&) = delete;
  ~FeatureTable() = default;

  [[nodiscard]] const std::vector<Features>& all() const { return all_; }
  [[nodiscard]] std::size_t size() const { return all_.size(); }
  [[nodiscard]] const Features& operator[](std::size_t n) const { return all_[n]; }
  [[nodiscard]] const EpisodeSignals& episodes_of(const Features& test) const;
  [[nodiscard]] FeatureRow row(std::size_t n) const;

 private:
  // For each level of a feature, the share of candidates that are at that level or higher.
  using RankTable = std::array<double, 256>;

  void look_up_history(const RankingInput& input, Subjects& subjects);
  void look_up_evidence(const RankingInput& input);
  void add_folder_shares(std::span<const std::string_view> subjects);
  void add_circumstances(const Change& change);
  RankTable rank_table(const std::function<float(const Features&)>& value_of) const;

  const History& history_;
  std::optional<FlavorIndex> flavor_;
  EvidencePowers powers_;
  EpisodeSummary episodes_;
  std::deque<NameSignals> names_;
  std::vector<Features> all_;
  FeatureRow common_;  // The features that all candidates share, and the defaults for a test with no record.
  double typical_seconds_ = 1;
  RankTable share_ranks_{};
  RankTable name_ranks_{};
  RankTable path_ranks_{};
};

}  // namespace smart_tests
