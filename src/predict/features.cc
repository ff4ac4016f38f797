#include "predict/features.h"

#include <algorithm>
#include <bit>
#include <unordered_map>

#include "base/sorted.h"
#include "base/text.h"
#include "domain/file_names.h"
#include "predict/durations.h"
#include "predict/episodes.h"
#include "predict/flakes.h"
#include "predict/source_terms.h"

namespace smart_tests {
namespace {

using enum Feature;

// The share of failures among the last runs, where each run counts `keep` times as much as the one after it.
double decayed_rate(std::uint64_t failures, std::uint32_t run_count, double keep) {
  double failed = 0;
  double total = 0.5;
  double weight = 1;
  for (std::uint32_t ago = 0; ago < std::min(64U, run_count) && failures != 0; ++ago, weight *= keep) {
    total += weight;
    if ((failures >> ago & 1) != 0) failed += weight;
  }
  return failed / total;
}

void add_record(const History& history, const TestStats& past, std::optional<FlavorIndex> flavor, FeatureRow& row) {
  const std::uint64_t failures = past.recent_failures;
  row.set(runs, past.runs);
  row.set(builds_since_run, history.builds - past.last_build);
  row.set(age, history.builds - past.first_build);
  if (const auto since = past.runs_since_failure()) row.set(runs_since_failure, *since);
  row.set(failure_streak, std::countr_one(failures));
  row.set(failures_fast, decayed_rate(failures, past.runs, 0.7));
  row.set(failures_medium, decayed_rate(failures, past.runs, 0.95));
  row.set(failure_rate, past.failures / (past.runs + 1.0));
  row.set(flake_rate, past.flakes / (past.runs + 1.0));
  row.set(flips, std::popcount((failures ^ (failures >> 1)) & 0xffff'ffff));
  row.set(repeat_rate, std::popcount(failures & (failures >> 1)) / (std::popcount(failures >> 1) + 1.0));
  row.set(was_skipped, past.skipped ? 1 : 0);
  row.set(red, past.red ? 1 : 0);
  if (const FlavorStats* stats = past.in(flavor)) {
    row.set(flavor_runs, stats->runs);
    if (stats->recent_failures != 0) row.set(flavor_runs_since_failure, std::countr_zero(stats->recent_failures));
    row.set(flavor_failures, decayed_rate(stats->recent_failures, stats->runs, 0.9));
  }
}

void add_episodes(const EpisodeSignals& signals, FeatureRow& row) {
  row.set(episodes_since_failure, signals.episodes_since_failure);
  row.set(builds_since_failure, signals.builds_since_failure);
  row.set(share_fast, signals.share_fast);
  row.set(share_medium, signals.share_medium);
  row.set(share_slow, signals.share_slow);
  row.set(new_share_fast, signals.new_share_fast);
  row.set(new_share_slow, signals.new_share_slow);
  row.set(flavor_share, signals.flavor_share);
  row.set(branch_share, signals.branch_share);
  row.set(fails_with_last, signals.fails_with_last);
  row.set(follows_last, signals.follows_last);
  row.set(after_file, signals.after_file);
  row.set(after_folder, signals.after_folder);
  row.set(after_like_change, signals.after_like_change);
  row.set(any_after_like_change, signals.any_after_like_change);
  row.set(edited_with_change, signals.edited_with_change);
  row.set(edited_lately, signals.edited_lately);
  row.set(namesake_lately, signals.namesake_lately);
}

void add_names(const NameSignals& names, FeatureRow& row) {
  row.set(own_file, names.own_file ? 1 : 0);
  row.set(namesake, names.namesake.empty() ? 0 : 1);
  row.set(name_overlap, names.name_overlap);
  row.set(name_overlap_any, names.name_overlap_any);
  row.set(path_overlap, names.path_overlap);
  row.set(folder_match, names.folder_match);
  if (names.relevance == nullptr) return;
  row.set(similarity, names.relevance->similarity);
  row.set(reach, names.relevance->reach);
  row.set(co_change, names.relevance->co_change);
}

void add_failing(const Features& test, FeatureRow& row) {
  row.set(red_here, test.red_here ? 1 : 0);
  row.set(red_on_base, test.red_at_base || test.red_on_base_branch ? 1 : 0);
  row.set(red_on_this_code, test.red_on_this_code ? 1 : 0);
}

// Decides whether a candidate without results is a new test or a file with no tests. One that has run and reported
// nothing holds no tests, unless it has been edited since. A report may also have been lost, so a file that is named
// like a test is never taken to be empty.
void judge_unreported(const TestPath& path, bool has_run, Features& test) {
  const bool silent = has_run && !test.names->own_file;
  test.holds_no_tests = (silent || is_support_file(path.file())) && path.may_be_helper();
  test.is_new = !silent && !test.holds_no_tests;
  if (test.holds_no_tests) test.expected = 0;
}

// The tests that are failing on the base branch. An imported history names no base branch, so the usual default
// branches stand in for it.
std::span<const TestIndex> red_on_base_of(const History& history, const RankingInput& input) {
  if (!input.change.base_branch.empty()) return history.red_on(input.change.base_branch, input.flavor);
  if (contains(k_usual_default_branches, input.line)) return {};
  for (const char* branch : k_usual_default_branches) {
    if (const auto failing = history.red_on(branch, input.flavor); !failing.empty()) return failing;
  }
  return {};
}

}  // namespace

TestState Features::standing() const {
  const bool red_last = past != nullptr && past->red;
  if (red_here) return red_last ? TestState::red_here_and_last : TestState::red_here;
  if (red_last) return TestState::red_last;
  if (is_edited()) return TestState::edited;
  if (is_new) return TestState::is_new;
  if (!names->namesake.empty()) return TestState::namesake;
  if (past == nullptr || past->skipped) return TestState::skipped;
  const auto since = past->runs_since_failure();
  if (!since) return TestState::clean;
  return *since < 10 ? TestState::failed_lately : TestState::failed_before;
}

Urgency Features::urgency() const {
  if (holds_no_tests) return Urgency::none;
  if (red_here) return Urgency::failed_on_branch;
  if (red_on_this_code) return Urgency::failed_on_code;
  if (red_at_base) return Urgency::failed_at_base;
  if (is_new) return Urgency::is_new;
  return is_edited() ? Urgency::edited : Urgency::none;
}

float Features::relevance() const {
  if (names->own_file) return 1;
  return names->relevance != nullptr ? names->relevance->score() : 0;
}

RankingInput ranking_input_of(std::span<const TestPath> candidates, const Change& change, const Build& build,
                              std::string flavor) {
  return {.candidates = candidates,
          .change = change,
          .line = build.line(),
          .flavor = std::move(flavor),
          .code = build.code()};
}

FeatureTable::FeatureTable(const History& history, const RankingInput& input)
    : history_(history),
      flavor_(history.flavor_index(input.flavor)),
      powers_(input.change.powers),
      all_(input.candidates.size()) {
  if (all_.empty()) return;
  episodes_ = summarise_episodes(history, input.change, input.line, flavor_, size());
  Subjects subjects(size());
  look_up_history(input, subjects);
  for_each_name_signals(subjects.all(), input.change, [&](std::size_t n, const NameSignals& signals) {
    if (names_.empty() || names_.back() != signals) names_.push_back(signals);
    all_[n].names = &names_.back();
  });

  look_up_evidence(input);

  std::vector<const TestStats*> pasts(size());
  std::ranges::transform(all_, pasts.begin(), &Features::past);
  auto expected = expected_durations(pasts, subjects.all(), flavor_,
                                     flavor_ ? history.flavors[*flavor_].runner.per_test : RecentDurations());
  for (std::size_t n = 0; n < size(); ++n) {
    const TestPath& path = input.candidates[n];
    all_[n].expected = expected[n];
    if (all_[n].past == nullptr) judge_unreported(path, history.index_of(path, input.change).has_value(), all_[n]);
  }
  typical_seconds_ = seconds_of(median(std::move(expected)));
  share_ranks_ = rank_table([this](const Features& test) { return episodes_of(test).share_medium; });
  name_ranks_ = rank_table([](const Features& test) { return test.names->name_overlap; });
  path_ranks_ = rank_table([](const Features& test) { return test.names->path_overlap; });
  add_folder_shares(subjects.all());
  add_circumstances(input.change);
}

void FeatureTable::look_up_history(const RankingInput& input, Subjects& subjects) {
  const auto failing_here = history_.red_on(input.line, input.flavor);
  const auto failing_on_base = red_on_base_of(history_, input);
  const auto failing_on_code = failures_on_code(history_, input.code, flavor_);
  const auto failing_at_base = failures_at_commits(history_, input.change.base_commits, flavor_);
  for (std::size_t n = 0; n < size(); ++n) {
    Features& test = all_[n];
    const auto index = history_.index_of(input.candidates[n], input.change);
    if (!index || !history_.tests()[*index].has_results()) {
      subjects.add(input.candidates[n]);
      continue;
    }
    test.past = &history_.tests()[*index];
    subjects.add(input.candidates[n], test.past->source);
    test.red_here = sorted_contains(failing_here, *index);
    test.red_on_this_code = sorted_contains(failing_on_code, *index);
    test.red_at_base = sorted_contains(failing_at_base, *index);
    test.red_on_base_branch = sorted_contains(failing_on_base, *index);
  }
}

void FeatureTable::look_up_evidence(const RankingInput& input) {
  std::size_t found = 0;
  for (const auto& evidence : input.change.evidence) {
    const auto test = std::ranges::lower_bound(input.candidates, evidence.test);
    if (test == input.candidates.end() || *test != evidence.test) continue;
    all_[test - input.candidates.begin()].evidence = &evidence;
    ++found;
  }
  common_.set(tests_with_evidence, static_cast<double>(found));
}

FeatureTable::RankTable FeatureTable::rank_table(const std::function<float(const Features&)>& value_of) const {
  std::array<std::size_t, 256> counts{};
  for (const auto& test : all_) ++counts.at(FeatureRow::level_of(value_of(test)));
  RankTable ranks{};
  std::size_t at_least = 0;
  for (std::size_t level = counts.size(); level-- > 0;) {
    at_least += counts.at(level);
    ranks.at(level) = static_cast<double>(at_least) / static_cast<double>(size());
  }
  return ranks;
}

void FeatureTable::add_folder_shares(std::span<const std::string_view> subjects) {
  struct Folder {
    double shares = 0;
    double tests = 0;
  };
  std::unordered_map<std::string_view, Folder> folders;
  std::vector<Folder*> folder_of_test(size());
  std::string_view last_home;
  for (std::size_t n = 0; n < size(); ++n) {
    const auto home = folder_or_package_of(subjects[n]);
    folder_of_test[n] = std::exchange(last_home, home) == home && n > 0 ? folder_of_test[n - 1] : &folders[home];
    folder_of_test[n]->shares += episodes_of(all_[n]).share_medium;
    ++folder_of_test[n]->tests;
  }
  for (std::size_t n = 0; n < size(); ++n) {
    const auto [shares, tests] = *folder_of_test[n];
    all_[n].folder_share = static_cast<float>((shares - episodes_of(all_[n]).share_medium) / tests);
  }
}

void FeatureTable::add_circumstances(const Change& change) {
  const auto edited = std::ranges::count_if(all_, &Features::is_edited);
  common_.set(changed_files, change.known ? static_cast<double>(change.paths.size()) : k_never);
  common_.set(changed_tests, static_cast<double>(edited));
  common_.set(red_tests, static_cast<double>(std::ranges::count_if(all_, &Features::already_red)));
  common_.set(episodes, static_cast<double>(std::min<std::size_t>(episodes_.episodes, 100)));
  common_.set(branch_builds_ago, episodes_.branch_builds_ago);
  for (const Feature since : {builds_since_run, runs_since_failure, flavor_runs_since_failure})
    common_.set(since, k_never);
  add_episodes({}, common_);
}

const EpisodeSignals& FeatureTable::episodes_of(const Features& test) const {
  if (test.past == nullptr) return episodes_.tests.of(std::nullopt);
  return episodes_.tests.of(static_cast<TestIndex>(test.past - history_.tests().data()));
}

FeatureRow FeatureTable::row(std::size_t n) const {
  const Features& test = all_[n];
  FeatureRow made = common_;
  if (const EpisodeSignals& signals = episodes_of(test); &signals != &episodes_.tests.of(std::nullopt))
    add_episodes(signals, made);
  add_names(*test.names, made);
  if (test.evidence != nullptr) {
    made.set(own_file, test.is_edited() ? 1 : 0);
    made.set(execution, raised(execution, test.evidence->execution, powers_.execution));
    made.set(case_similarity, raised(case_similarity, test.evidence->similarity, powers_.similarity));
  }
  made.set(relative_duration, seconds_of(test.expected) / typical_seconds_);
  if (test.past != nullptr) {
    add_record(history_, *test.past, flavor_, made);
    add_failing(test, made);
  }
  made.set(share_rank, share_ranks_[made[share_medium]]);
  made.set(name_overlap_rank, name_ranks_[made[name_overlap]]);
  made.set(path_overlap_rank, path_ranks_[made[path_overlap]]);
  made.set(folder_share, test.folder_share);
  const auto standing = static_cast<std::size_t>(test.standing());
  made.set(standing_lift, episodes_.lift.at(standing));
  made.set(standing_new_lift, episodes_.new_lift.at(standing));
  return made;
}

}  // namespace smart_tests
