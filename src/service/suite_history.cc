#include "service/suite_history.h"

#include <algorithm>
#include <cstdlib>

#include "base/digest.h"
#include "base/sorted.h"
#include "predict/learning.h"
#include "predict/model.h"
#include "predict/refit.h"
#include "predict/run_scope.h"
#include "service/history_behind.h"
#include "service/lookup.h"
#include "service/run_logging.h"
#include "service/session_records.h"
#include "store/subsets.h"
#include "system/environment.h"
#include "system/progress.h"

namespace smart_tests {
namespace {

constexpr std::size_t k_few_builds = 3;
constexpr std::size_t k_most_builds_in_a_request = 12;
// This leaves room for the learner's longest pause and for one slice of its work; see server/thread_pool.cc.
constexpr Instant k_longest_lag = 30'000;

// The version includes the prior, since a suite's own trees correct one prior and are of no use on top of another.
std::int64_t history_version() {
  return static_cast<std::int64_t>(stable_hash(built_in_prior_text(), k_history_version) >> 1);
}

// Keeps the checkpoints after the last two builds, and after the last two multiples of 8, 32 and 128 builds.
bool worth_keeping(std::int64_t builds, std::int64_t latest) {
  return std::ranges::any_of(std::array{1, 8, 32, 128}, [&](std::int64_t step) {
    return builds % step == 0 && builds <= latest && latest - builds < 2 * step;
  });
}

// `learned` builds of the suite's `latest` have been learned, and that checkpoint stays in any case.
void thin_out_checkpoints(Store store, RowId granularity, std::int64_t learned, std::int64_t latest) {
  for (const auto number : checkpoint_numbers(store, granularity)) {
    if (number != learned && !worth_keeping(number, latest)) drop_checkpoint(store, granularity, number);
  }
  if (learned == latest) drop_checkpoint(store, granularity, k_set_aside);
}

// XGBoost is loaded on first use. If it is missing, `subset` and `run` must fall back as for any trouble with the
// store.
bool refit(ProjectModel& model, bool (*fit)(ProjectModel&, const Forest&) = refit_if_due) {
  try {
    return fit(model, built_in_prior());
  } catch (const Error& error) {
    throw StoreError("{}", error.what());
  }
}

}  // namespace

std::string with_new_trees(const DueFit& due) {
  History history = History::unpacked(due.history);
  refit(history.model);
  return history.packed();
}

void save_fit(Store store, const DueFit& due, std::string_view fitted) {
  bool is_unchanged = false;
  read_history(store, due.granularity, due.checkpoint,
               [&](std::string_view packed) { is_unchanged = packed == due.history; });
  if (is_unchanged) replace_history(store, due.granularity, due.checkpoint.builds, fitted);
}

Catalog& SuiteHistory::catalog() {
  return catalog_ ? *catalog_ : catalog_.emplace(store_, suite_);
}

std::vector<SessionRecord> SuiteHistory::records_of(RowId build) {
  PlanCache plans(store_);
  std::vector<SessionRecord> records;
  std::map<Flavors, Change> last_scores;
  for (const auto& stored : sessions_of(store_, build)) {
    if (stored.suite != suite_ || !has_reports(store_, stored.id)) continue;
    SessionRecord& record = records.emplace_back(record_of(store_, stored, Outputs::omit, plans));
    // The changes of a run's sessions are merged, and its workers nearly always have the same scores, so one copy of
    // them is enough.
    Change scores;
    load_scores(store_, stored.id, scores);
    if (Change& last = last_scores[stored.session.flavors]; scores != last) {
      last = scores;
      record.session.change.relevance = std::move(scores.relevance);
      record.session.change.evidence = std::move(scores.evidence);
    }
  }
  return records;
}

SuiteHistory::Backlog SuiteHistory::backlog_of(const StoredGranularity& granularity) const {
  Backlog backlog{.granularity = granularity, .start = latest_checkpoint(store_, granularity.id, history_version())};
  backlog.builds = reported_builds_after(store_, suite_, backlog.start.last);
  return backlog;
}

std::optional<History> SuiteHistory::load(RowId granularity, const Checkpoint& checkpoint) const {
  std::optional<History> history;
  read_history(store_, granularity, checkpoint, [&](std::string_view packed) { history = History::unpacked(packed); });
  if (history && checkpoint.version != history_version()) refit(history->model, fit_to_another_prior);
  return history;
}

History SuiteHistory::learn_backlog(const Backlog& backlog, std::size_t most) {
  const RowId id = backlog.granularity.id;
  const auto taken = std::span(backlog.builds).first(std::min(most, backlog.builds.size()));
  const std::int64_t latest = backlog.start.builds + std::ssize(backlog.builds);
  const std::int64_t end = backlog.start.builds + std::ssize(taken);
  Checkpoint reached = backlog.start;
  std::optional<History> history;
  const auto save = [&] {
    reached.version = history_version();
    if (!store_.read_only && reached.builds > 0 && (worth_keeping(reached.builds, latest) || reached.builds == end))
      save_checkpoint(store_, id, reached, history->packed());
  };
  std::optional<Progress> progress;
  if (taken.size() > k_few_builds) progress.emplace("Learning");
  for (const auto& build : taken) {
    // The reports are let go before the history is loaded, so that the two are not in memory together.
    const BuildRuns runs = runs_of_build(build.id, records_of(build.id), backlog.granularity.granularity);
    if (!history) history = load(id, backlog.start).value_or(History());
    // The fit is saved with the state before this build, so that further uploads to the build need not repeat it.
    if (store_.has_learner && !store_.read_only && is_fit_due(history->model)) {
      reached.version = history_version();
      due_fit_ = {.granularity = id, .checkpoint = reached, .history = history->packed()};
      save_checkpoint(store_, id, reached, due_fit_->history);
      return std::move(*history);
    }
    if (!store_.read_only && refit(history->model)) save();
    learn_and_log(store_, backlog.granularity, runs, *history, catalog());
    reached.last = build.order;
    if (++reached.builds == latest && store_.has_learner) reached.complete_at = now();
    save();
    if (progress)
      progress->show(static_cast<double>(reached.builds - backlog.start.builds) / static_cast<double>(taken.size()));
  }
  if (!history) return load(id, backlog.start).value_or(History());
  if (store_.read_only) return std::move(*history);
  thin_out_checkpoints(store_, id, end, latest);
  return std::move(*history);
}

History SuiteHistory::catch_up(const Backlog& backlog) {
  // A reader cannot save what it learns, so the same work would be done again for every request.
  const std::size_t most = store_.read_only ? k_few_builds : k_most_builds_in_a_request;
  if (!store_.has_learner || backlog.builds.size() <= most) {
    History history = learn_backlog(backlog);
    if (!due_fit_) return history;
  }
  throw HistoryBehind(store_.workspace, suite_, backlog.granularity.granularity);
}

std::optional<Checkpoint> SuiteHistory::stand_in_for(const Backlog& backlog) const {
  if (!store_.has_learner || backlog.builds.size() <= k_few_builds) return std::nullopt;
  Checkpoint freshest = freshest_checkpoint(store_, backlog.granularity.id, history_version());
  // The time may come from a replica whose clock runs ahead.
  if (std::abs(now() - freshest.complete_at) > k_longest_lag) return std::nullopt;
  return freshest;
}

History SuiteHistory::at(const Granularity& granularity) {
  return catch_up(backlog_of(use_granularity(store_, suite_, granularity)));
}

History SuiteHistory::recent_at(const Granularity& granularity) {
  const Backlog backlog = backlog_of(use_granularity(store_, suite_, granularity));
  const auto stand_in = stand_in_for(backlog);
  auto older = stand_in ? load(backlog.granularity.id, *stand_in) : std::nullopt;
  lagged_ = older.has_value();
  return older ? std::move(*older) : catch_up(backlog);
}

History SuiteHistory::latest() {
  const auto all = granularities_of(store_, suite_);
  return all.empty() ? History() : catch_up(backlog_of(all.front()));
}

std::vector<FlavorHistory> SuiteHistory::latest_flavors(const std::string& unneeded) {
  const auto all = granularities_of(store_, suite_);
  if (all.empty()) return {};
  Backlog backlog = backlog_of(all.front());
  if (!backlog.builds.empty() && backlog.builds.back().order.identity == unneeded) backlog.builds.pop_back();
  const auto stored = backlog.builds.empty() ? backlog.start : stand_in_for(backlog);
  if (!stored) return catch_up(backlog).flavors;
  std::vector<FlavorHistory> flavors;
  read_history(store_, all.front().id, *stored,
               [&](std::string_view packed) { flavors = History::unpacked_flavors(packed); });
  return flavors;
}

void SuiteHistory::settle(std::span<const RowId> builds) {
  const auto stays = [&](const BuildEntry& build) { return !sorted_contains(builds, build.id); };
  const auto all = reported_builds_after(store_, suite_, {});
  if (const auto first = std::ranges::find_if(all, stays); first != all.end())
    drop_checkpoints_from(store_, suite_, first->order.position);
  for (const auto& stored : granularities_of(store_, suite_)) {
    Backlog backlog = backlog_of(stored);
    std::erase_if(backlog.builds, stays);
    // Even with nothing to learn this loads the checkpoint, and so throws if it is damaged.
    learn_backlog(backlog);
    settle_checkpoint(store_, stored.id, backlog.start.builds + std::ssize(backlog.builds));
  }
}

RowId SuiteHistory::update_run_log(const Granularity& granularity) {
  const Backlog backlog = backlog_of(use_granularity(store_, suite_, granularity));
  if (!backlog.builds.empty()) catch_up(backlog);
  return backlog.granularity.id;
}

bool SuiteHistory::is_behind() const {
  return std::ranges::any_of(granularities_of(store_, suite_),
                             [&](const StoredGranularity& stored) { return !backlog_of(stored).builds.empty(); });
}

LearningStep SuiteHistory::learn_more() {
  for (const auto& stored : granularities_of(store_, suite_)) {
    const Backlog backlog = backlog_of(stored);
    if (backlog.builds.empty()) continue;
    learn_backlog(backlog, k_few_builds);
    const bool is_complete = !due_fit_ && backlog.builds.size() <= k_few_builds;
    return {.is_complete = is_complete, .due_fit = std::exchange(due_fit_, {})};
  }
  return {.is_complete = true};
}

void SuiteHistory::learn_all() {
  for (const auto& stored : granularities_of(store_, suite_)) {
    if (const Backlog backlog = backlog_of(stored); !backlog.builds.empty()) catch_up(backlog);
  }
}

Granularity SuiteHistory::granularity_of(std::span<const TestPath> candidates) {
  Granularity granularity{.depth = deepest(candidates)};
  if (std::ranges::any_of(candidates, [&](const TestPath& path) { return path.depth() < granularity.depth; })) {
    granularity.groups = groups_among(candidates, granularity.depth, catalog().paths());
  }
  return granularity;
}

void SuiteHistory::forget_from(std::int64_t position) {
  if (store_.has_learner) {
    for (const auto& stored : granularities_of(store_, suite_)) set_aside_latest(store_, stored.id, position);
  }
  drop_checkpoints_from(store_, suite_, position);
}

void SuiteHistory::start_at_depth(std::size_t depth) {
  if (depth > 0 && granularities_of(store_, suite_).empty()) use_granularity(store_, suite_, {.depth = depth});
}

std::vector<std::string> fully_tested_commits(Store store, const Session& session) {
  const std::string own = session.build.identity();
  const auto flavors = SuiteHistory(store, find_suite(store, session.suite).value_or(0)).latest_flavors(own);
  const auto flavor = std::ranges::find(flavors, flavor_label(session.flavors), &FlavorHistory::label);
  if (flavor == flavors.end()) return {};
  std::vector<std::string> commits;
  for (const auto& run : flavor->full_runs) {
    if (run.build != own) append(commits, run.commits);
  }
  sort_unique(commits);
  return commits;
}

std::vector<TestPath> tests_seen_before(Store store, const SessionName& name, std::size_t depth) {
  const StoredSession stored = require_session(store, name);
  SuiteHistory suite_history(store, stored.suite);
  return known_tests(depth == 0 ? suite_history.latest() : suite_history.at({.depth = depth}),
                     stored.session.build.line(), flavor_label(stored.session.flavors));
}

}  // namespace smart_tests
