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

void add_episodes(const EpisodeSignals& signals, Features& features) {
  FeatureRow& row = features.row;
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
  features.failed_after = signals.file;
  features.failures_after = signals.failures_after_file;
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

// The share of candidates that have at least as much of `feature`.
void add_rank(std::vector<Features>& all, Feature feature, Feature rank) {
  std::array<std::size_t, 257> at_least{};
  for (const auto& test : all) ++at_least[test.row[feature]];
  for (std::size_t level = 256; level-- > 0;) at_least[level] += at_least[level + 1];
  for (auto& test : all)
    test.row.set(rank, static_cast<double>(at_least[test.row[feature]]) / static_cast<double>(all.size()));
}

// How much the other tests of its folder have failed lately.
void add_folder_shares(std::vector<Features>& all, std::span<const std::string> subjects,
                       std::span<const float> shares) {
  std::unordered_map<std::string_view, std::pair<double, double>> folders;
  std::vector<const std::pair<double, double>*> folder_of_test;
  for (std::size_t n = 0; n < all.size(); ++n) {
    auto& folder = folders[home_of(subjects[n])];
    folder.first += shares[n];
    ++folder.second;
    folder_of_test.push_back(&folder);
  }
  for (std::size_t n = 0; n < all.size(); ++n)
    all[n].row.set(folder_share, (folder_of_test[n]->first - shares[n]) / folder_of_test[n]->second);
}

void add_circumstances(std::vector<Features>& all, const Change& change, const EpisodeSummary& summary) {
  const auto edited = std::ranges::count_if(all, [](const Features& test) { return test.names.own_file; });
  const auto failing = std::ranges::count_if(all, &Features::already_red);
  for (auto& test : all) {
    test.row.set(changed_files, change.known ? static_cast<double>(change.paths.size()) : k_never);
    test.row.set(standing_lift, summary.lift.at(static_cast<std::size_t>(test.standing())));
    test.row.set(standing_new_lift, summary.new_lift.at(static_cast<std::size_t>(test.standing())));
    test.row.set(changed_tests, static_cast<double>(edited));
    test.row.set(red_tests, static_cast<double>(failing));
    test.row.set(episodes, static_cast<double>(std::min<std::size_t>(summary.episodes, 100)));
    test.row.set(branch_builds_ago, summary.branch_builds_ago);
  }
}

void add_redness(Features& test) {
  test.row.set(red_here, test.red_here ? 1 : 0);
  test.row.set(red_on_base, test.red_at_base || test.red_on_base_branch ? 1 : 0);
  test.row.set(red_on_this_code, test.red_on_this_code ? 1 : 0);
}

// An edit may have put tests into a file that held none. And silence may be a lost report, so a test's name outweighs
// it.
void judge_unreported(const TestPath& path, bool has_run, Features& test) {
  const bool silent = has_run && !test.names.own_file;
  test.hollow = (silent || is_support_file(path.file())) && path.may_be_helper();
  test.is_new = !silent && !test.hollow;
  if (test.hollow) test.expected = 0;
}

// A history file names no base, so there it is the usual default branch.
std::span<const TestIndex> red_on_base_of(const History& history, const Question& question) {
  if (!question.change.base_branch.empty()) return history.red_on(question.change.base_branch, question.flavor);
  if (contains(k_usual_default_branches, question.line)) return {};
  for (const char* branch : k_usual_default_branches) {
    if (const auto failing = history.red_on(branch, question.flavor); !failing.empty()) return failing;
  }
  return {};
}

}  // namespace

Standing Features::standing() const {
  const bool red_last = past != nullptr && past->red;
  if (red_here) return red_last ? Standing::red_here_and_last : Standing::red_here;
  if (red_last) return Standing::red_last;
  if (names.own_file) return Standing::edited;
  if (is_new) return Standing::is_new;
  if (!names.namesake.empty()) return Standing::namesake;
  if (past == nullptr || past->skipped) return Standing::skipped;
  const auto since = past->runs_since_failure();
  if (!since) return Standing::clean;
  return *since < 10 ? Standing::failed_lately : Standing::failed_before;
}

std::string_view Features::urgency() const {
  if (hollow) return "";
  if (red_here) return "failed last time on this branch";
  if (red_on_this_code) return "has failed on this code";
  if (red_at_base) return "failed on the commit that this change starts from";
  if (is_new) return "new: it has no recorded result";
  return names.own_file ? k_own_file_changed : "";
}

float Features::relevance() const {
  if (names.own_file) return 1;
  return names.relevance != nullptr ? names.relevance->score() : 0;
}

Question question_of(std::span<const TestPath> candidates, const Change& change, const Build& build,
                     std::string flavor) {
  return {.candidates = candidates,
          .change = change,
          .line = build.line(),
          .flavor = std::move(flavor),
          .code = build.code()};
}

std::string subject_of(const TestPath& test, std::string_view source) {
  std::string name = source.empty() ? test.file() : std::string(source);
  if (name.empty()) name = before_first(test.name_of("class"), "$");
  return name.empty() ? test.name_of("testcase") : name;
}

std::vector<Features> features_of(const History& history, const Question& question) {
  const std::size_t count = question.candidates.size();
  if (count == 0) return {};
  std::vector<std::optional<TestIndex>> indexes(count);
  std::vector<const TestStats*> pasts(count);
  std::vector<std::string> subjects(count);
  for (std::size_t n = 0; n < count; ++n) {
    const auto index = indexes[n] = history.index_of(question.candidates[n], question.change);
    if (index && history.tests()[*index].has_results()) pasts[n] = &history.tests()[*index];
    subjects[n] = subject_of(question.candidates[n], pasts[n] != nullptr ? std::string_view(pasts[n]->source) : "");
  }
  const auto flavor = history.flavor_index(question.flavor);
  const auto names = name_signals(subjects, question.change);
  const auto expected = expected_durations(pasts, subjects, flavor);
  const double typical = seconds_of(median(expected));
  const auto summary = summarise_episodes(history, question.change, question.line, flavor, count);
  const auto failing_here = history.red_on(question.line, question.flavor);
  const auto failing_on_base = red_on_base_of(history, question);
  const auto failing_on_code = failures_on_code(history, question.code, flavor);
  const auto failing_at_base = failures_at_commits(history, question.change.base_commits, flavor);

  std::vector<Features> all(count);
  std::vector<float> shares(count);
  for (std::size_t n = 0; n < count; ++n) {
    Features& test = all[n] = {.past = pasts[n], .expected = expected[n], .names = names[n]};
    for (const Feature since : {builds_since_run, runs_since_failure, flavor_runs_since_failure})
      test.row.set(since, k_never);
    const auto index = indexes[n];
    const EpisodeSignals signals = index ? summary.tests[*index] : EpisodeSignals();
    shares[n] = signals.share_medium;
    add_episodes(signals, test);
    add_names(test.names, test.row);
    test.row.set(relative_duration, seconds_of(test.expected) / typical);
    if (index && test.past != nullptr) {
      test.red_here = sorted_contains(failing_here, *index);
      test.red_on_this_code = sorted_contains(failing_on_code, *index);
      test.red_at_base = sorted_contains(failing_at_base, *index);
      test.red_on_base_branch = sorted_contains(failing_on_base, *index);
      add_record(history, *test.past, flavor, test.row);
      add_redness(test);
      continue;
    }
    judge_unreported(question.candidates[n], index.has_value(), test);
  }
  add_rank(all, share_medium, share_rank);
  add_rank(all, name_overlap, name_overlap_rank);
  add_rank(all, path_overlap, path_overlap_rank);
  add_folder_shares(all, subjects, shares);
  add_circumstances(all, question.change, summary);
  return all;
}

}  // namespace smart_tests
