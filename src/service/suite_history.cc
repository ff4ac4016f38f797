#include "service/suite_history.h"

#include <algorithm>

#include "base/digest.h"
#include "base/sorted.h"
#include "predict/coverage.h"
#include "predict/learning.h"
#include "predict/model.h"
#include "predict/refit.h"
#include "service/run_logging.h"
#include "service/session_records.h"
#include "store/subsets.h"
#include "system/progress.h"

namespace smart_tests {
namespace {

constexpr std::size_t k_few_builds = 3;

// A suite's own trees correct one prior, and are of no use on top of another.
std::int64_t history_version() {
  return static_cast<std::int64_t>(stable_hash(built_in_prior_text(), k_history_version) >> 1);
}

// The last two, and the last two multiples of 8, 32 and 128.
bool worth_keeping(std::int64_t builds, std::int64_t latest) {
  return std::ranges::any_of(std::array{1, 8, 32, 128}, [&](std::int64_t step) {
    return builds % step == 0 && builds <= latest && latest - builds < 2 * step;
  });
}

}  // namespace

Catalog& SuiteHistory::catalog() {
  return catalog_ ? *catalog_ : catalog_.emplace(store_, suite_);
}

void SuiteHistory::learn(History& history, RowId build, const StoredAltitude& stored_altitude) {
  PlanCache plans(store_);
  std::vector<SessionRecord> records;
  std::optional<std::size_t> borrower;
  for (auto& stored : sessions_of(store_, build)) {
    if (stored.suite != suite_ || !has_reports(store_, stored.id)) continue;
    if (stored.id == offered_session_) borrower = records.size();
    records.push_back({.session = std::move(stored.session),
                       .subsets = subsets_of(store_, stored.id, plans),
                       .reports = stored.id == offered_session_
                                      ? std::exchange(offered_, {})
                                      : reports_of(store_, stored.id, catalog(), Outputs::omit)});
    add_past_quarantine(store_, records.back());
  }
  learn_and_log(store_, stored_altitude.id, build, records,
                {.altitude = stored_altitude.altitude, .prior = &built_in_prior()}, history, catalog());
  if (borrower) offered_ = std::move(records[*borrower].reports);
}

SuiteHistory::Backlog SuiteHistory::backlog_of(const StoredAltitude& stored) const {
  Backlog backlog{.start = latest_checkpoint(store_, stored.id, history_version()).value_or(Checkpoint())};
  backlog.builds = reported_builds_after(store_, suite_, backlog.start.last);
  return backlog;
}

History SuiteHistory::learn_backlog(const StoredAltitude& stored, const Backlog& backlog, Refits refits,
                                    std::size_t most) {
  const auto& [start, builds] = backlog;
  History history = start.builds > 0 ? History::unpacked(start.history) : History();
  if (start.builds > 0 && start.version != history_version()) history.model.forest = {};
  if (builds.empty()) return history;

  const std::int64_t latest = start.builds + std::ssize(builds);
  const auto taken = std::span(builds).first(std::min(most, builds.size()));
  for (const auto number : checkpoint_numbers(store_, stored.id)) {
    if (!store_.read_only && !worth_keeping(number, latest)) drop_checkpoint(store_, stored.id, number);
  }
  std::int64_t learned = start.builds;
  BuildOrder last = start.last;
  const auto save = [&] {
    if (learned > 0 && (worth_keeping(learned, latest) || learned == start.builds + std::ssize(taken)))
      save_checkpoint(store_, stored.id, history_version(),
                      {.builds = learned, .last = last, .history = history.packed()});
  };
  bool fit_skipped = false;
  std::optional<Progress> progress;
  if (taken.size() > k_few_builds) progress.emplace("Learning");
  for (const auto& build : taken) {
    // Saved with the state before this build, which its further uploads start from.
    if (refits == Refits::when_due && refit_if_due(history.model, built_in_prior())) save();
    // What is quick to learn again is not saved without its fit, so the history does not depend on who asked first.
    fit_skipped |= builds.size() <= k_few_builds && is_fit_due(history.model);
    learn(history, build.id, stored);
    ++learned;
    if (progress) progress->show(static_cast<double>(learned - start.builds) / static_cast<double>(taken.size()));
    last = build.order;
    if (!fit_skipped && !store_.read_only) save();
  }
  if (learned == latest && !store_.read_only) drop_checkpoint(store_, stored.id, 0);
  return history;
}

History SuiteHistory::at(const Altitude& altitude) {
  const StoredAltitude stored = use_altitude(store_, suite_, altitude);
  const Backlog backlog = backlog_of(stored);
  if (store_.has_learner && backlog.builds.size() > k_few_builds) {
    const std::string older = history_set_aside(store_, stored.id, history_version()).value_or(backlog.start.history);
    lagged_ = !older.empty();
    if (lagged_) return History::unpacked(older);
  }
  return learn_backlog(stored, backlog, Refits::never);
}

std::vector<FlavorHistory> SuiteHistory::flavors_at(const Altitude& altitude) {
  const Backlog backlog = backlog_of(use_altitude(store_, suite_, altitude));
  return backlog.builds.empty() && backlog.start.builds > 0 ? History::unpacked_flavors(backlog.start.history)
                                                            : at(altitude).flavors;
}

void SuiteHistory::settle(std::span<const RowId> builds) {
  const auto stays = [&](const BuildEntry& build) { return !sorted_contains(builds, build.id); };
  const auto all = reported_builds_after(store_, suite_, {});
  if (const auto first = std::ranges::find_if(all, stays); first != all.end())
    drop_checkpoints_from(store_, suite_, first->order.position);
  for (const auto& stored : altitudes_of(store_, suite_)) {
    Backlog backlog = backlog_of(stored);
    std::erase_if(backlog.builds, stays);
    // Even with nothing to learn: this throws if the checkpoint is damaged.
    learn_backlog(stored, backlog, Refits::when_due);
    settle_checkpoint(store_, stored.id, backlog.start.builds + std::ssize(backlog.builds));
  }
}

void SuiteHistory::offer(RowId session, std::vector<Report> reports) {
  std::ranges::sort(reports, {}, &Report::digest);
  offered_session_ = session;
  offered_ = std::move(reports);
}

RowId SuiteHistory::logged_at(const Altitude& altitude) {
  const StoredAltitude stored = use_altitude(store_, suite_, altitude);
  if (const Backlog backlog = backlog_of(stored); !backlog.builds.empty())
    learn_backlog(stored, backlog, Refits::never);
  return stored.id;
}

bool SuiteHistory::is_behind() const {
  return std::ranges::any_of(altitudes_of(store_, suite_),
                             [&](const StoredAltitude& stored) { return !backlog_of(stored).builds.empty(); });
}

bool SuiteHistory::learn_more() {
  return std::ranges::any_of(altitudes_of(store_, suite_), [&](const StoredAltitude& stored) {
    const Backlog backlog = backlog_of(stored);
    if (!backlog.builds.empty()) learn_backlog(stored, backlog, Refits::when_due, k_few_builds);
    return !backlog.builds.empty();
  });
}

Altitude SuiteHistory::altitude_of(std::span<const TestPath> candidates) {
  Altitude altitude{.depth = deepest(candidates)};
  if (std::ranges::any_of(candidates, [&](const TestPath& path) { return path.depth() < altitude.depth; })) {
    altitude.groups = groups_among(candidates, altitude.depth, catalog().paths());
  }
  return altitude;
}

std::optional<Altitude> SuiteHistory::last_altitude() const {
  const auto altitudes = altitudes_of(store_, suite_);
  return altitudes.empty() ? std::nullopt : std::optional(altitudes.front().altitude);
}

void SuiteHistory::forget_from(std::int64_t position) {
  if (store_.has_learner) {
    for (const auto& stored : altitudes_of(store_, suite_)) set_aside_latest(store_, stored.id, position);
  }
  drop_checkpoints_from(store_, suite_, position);
}

void SuiteHistory::refresh(std::size_t depth, Refits refits) {
  if (!last_altitude() && depth > 0) use_altitude(store_, suite_, {.depth = depth});
  if (store_.has_learner) return;
  for (const auto& stored : altitudes_of(store_, suite_)) learn_backlog(stored, backlog_of(stored), refits);
}

std::vector<std::string> fully_tested_commits(Store store, const Session& session) {
  const auto suite = find_suite(store, session.suite);
  if (!suite) return {};
  SuiteHistory keeper(store, *suite);
  const auto altitude = keeper.last_altitude();
  if (!altitude) return {};
  const auto flavors = keeper.flavors_at(*altitude);
  const auto flavor = std::ranges::find(flavors, flavor_label(session.flavors), &FlavorHistory::label);
  if (flavor == flavors.end()) return {};
  std::vector<std::string> commits;
  const std::string own = session.build.identity();
  for (const auto& run : flavor->full_runs) {
    if (run.build != own) append(commits, run.commits);
  }
  sort_unique(commits);
  return commits;
}

std::vector<TestPath> tests_seen_before(Store store, const StoredSession& stored, std::size_t depth) {
  SuiteHistory keeper(store, stored.suite);
  const auto altitude = depth == 0 ? keeper.last_altitude() : Altitude{.depth = depth};
  if (!altitude) return {};
  return known_tests(keeper.at(*altitude), stored.session.build.line(), flavor_label(stored.session.flavors));
}

}  // namespace smart_tests
