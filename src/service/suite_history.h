#pragma once

// Keeps a suite's learned history in step with its results.
//
// A history is the builds learned in order, but results arrive in any order: from shards, slow jobs and merged stores.
// So the store has checkpoints of the latest state and of a few earlier ones. An upload only drops the checkpoints that
// have learned its build. Whoever needs the history next learns on from the newest one left, which is usually the
// `record session` of the next build, or a server's learner. A build is then learned once, however many uploads it has.
//
// The outcome equals a full recount by construction. Counters that are patched in place could not promise that for
// calibration.
//
// On a server a request holds up others while it learns, so it learns only a short backlog, and never fits trees. For
// more than that it throws HistoryBehind, and waits for the learner.

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "predict/history.h"
#include "service/calls/call.h"
#include "store/checkpoints.h"
#include "store/reports.h"
#include "store/sessions.h"

namespace smart_tests {

// A checkpoint that needs new trees before the next build can be learned.
struct DueFit {
  RowId granularity = 0;
  Checkpoint checkpoint;
  std::string history;  // Packed, exactly as it is stored.
};

struct LearningStep {
  bool is_complete = false;  // The history that the step worked on is now up to date.
  std::optional<DueFit> due_fit;
};

// Returns the packed history with its new trees. It needs no transaction.
std::string with_new_trees(const DueFit& due);
// Saves that history, unless an upload has dropped or changed the checkpoint meanwhile.
void save_fit(Store store, const DueFit& due, std::string_view fitted);

// A SuiteHistory is valid for one transaction.
class SuiteHistory {
 public:
  SuiteHistory(Store store, RowId suite) : store_(store), suite_(suite) {}

  // A suite has a history for each granularity at which it has been selected. The first use of one learns every build.
  History at(const Granularity& granularity);
  // Like `at`, but a busy server may return a history that lacks the uploads of the last few seconds.
  History recent_at(const Granularity& granularity);
  // The history at the granularity that was used last. It is empty if the suite has no results.
  History latest();
  // Returns only the flavors of `latest()`, which may lag as in `recent_at`. If the last build has the identity
  // `unneeded`, it is not learned for this.
  std::vector<FlavorHistory> latest_flavors(const std::string& unneeded);
  // Brings the log of runs at this granularity up to date, and gives its id.
  RowId update_run_log(const Granularity& granularity);
  // Whether `recent_at` has returned a history that lacks some uploads.
  [[nodiscard]] bool lagged() const { return lagged_; }

  // The granularity of these sorted candidates.
  Granularity granularity_of(std::span<const TestPath> candidates);
  // Gives the suite a first granularity, if it has none.
  void start_at_depth(std::size_t depth);

  // To be called when anything about the build at this position has changed.
  void forget_from(std::int64_t position);
  void learn_all();
  // Learns a few builds for a server's learner, and stops early if a fit is due.
  LearningStep learn_more();
  [[nodiscard]] bool is_behind() const;
  // Makes a settled checkpoint of exactly these builds and those that were settled before. `builds` must be sorted, and
  // the caller must then delete them.
  void settle(std::span<const RowId> builds);

  Catalog& catalog();

 private:
  // The latest checkpoint, and the builds after it.
  struct Backlog {
    StoredGranularity granularity;
    Checkpoint start;
    std::vector<BuildEntry> builds;
  };

  [[nodiscard]] Backlog backlog_of(const StoredGranularity& granularity) const;
  [[nodiscard]] std::optional<History> load(RowId granularity, const Checkpoint& checkpoint) const;
  // Learns at most `most` of the backlog's builds. On a server it stops where a fit is due, and sets `due_fit_`.
  History learn_backlog(const Backlog& backlog, std::size_t most = SIZE_MAX);
  // Learns the whole backlog, or throws HistoryBehind.
  History catch_up(const Backlog& backlog);
  // Returns a checkpoint that may stand in for a long backlog on a server, because it lacks only very recent uploads.
  [[nodiscard]] std::optional<Checkpoint> stand_in_for(const Backlog& backlog) const;
  std::vector<SessionRecord> records_of(RowId build);

  Store store_;
  RowId suite_;
  std::optional<Catalog> catalog_;
  bool lagged_ = false;
  std::optional<DueFit> due_fit_;
};

std::vector<std::string> fully_tested_commits(Store store, const Session& session);
std::vector<TestPath> tests_seen_before(Store store, const SessionName& name, std::size_t depth);

}  // namespace smart_tests
