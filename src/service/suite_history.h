#pragma once

// Keeps a suite's learned history in step with its results.
//
// A history is the builds learned in order, but results arrive in any order: shards, slow jobs, merged stores. So a few
// earlier states are kept beside the latest, densest near it. An upload drops the states that have learned its build,
// and learns on from the newest one left: usually one build, and never anything for `subset` to do. The outcome is that
// of a full recount by construction, which counters that are patched in place could not promise for calibration.

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "predict/history.h"
#include "store/checkpoints.h"
#include "store/reports.h"
#include "store/sessions.h"

namespace smart_tests {

// `subset` must answer at once, so it leaves a fit that is due to the next upload.
enum class Refits : std::uint8_t { when_due, never };

// Valid for one write transaction.
class SuiteHistory {
 public:
  SuiteHistory(Store store, RowId suite) : store_(store), suite_(suite) {}

  // The first use of an altitude learns every build; from then on it is kept up to date.
  History at(const Altitude& altitude);

  std::vector<FlavorHistory> flavors_at(const Altitude& altitude);
  // Brings the log of runs at this altitude up to date, and gives its id.
  RowId logged_at(const Altitude& altitude);
  // The altitude of these sorted candidates.
  Altitude altitude_of(std::span<const TestPath> candidates);
  [[nodiscard]] std::optional<Altitude> last_altitude() const;

  // To be called when anything about the build at this position has changed.
  void forget_from(std::int64_t position);

  // Learns what was forgotten, at each altitude in use, or at `depth` if there is none yet; unless a learner will.
  void refresh(std::size_t depth, Refits refits = Refits::when_due);

  // Learns a few builds, so as not to hold the store for long. False if there were none.
  bool learn_more();

  [[nodiscard]] bool is_behind() const;
  // Makes a checkpoint of just these builds and those settled before, after which they must be deleted. Sorted.
  void settle(std::span<const RowId> builds);

  // All the reports of a session, which then need not be loaded again.
  void offer(RowId session, std::vector<Report> reports);
  // `at` gave a history that lacks the latest uploads, as a busy server may.
  [[nodiscard]] bool lagged() const { return lagged_; }

  Catalog& catalog();

 private:
  // The latest checkpoint, and the builds after it.
  struct Backlog {
    Checkpoint start;
    std::vector<BuildEntry> builds;
  };

  [[nodiscard]] Backlog backlog_of(const StoredAltitude& stored) const;
  // Learns at most `most` of its builds.
  History learn_backlog(const StoredAltitude& stored, const Backlog& backlog, Refits refits,
                        std::size_t most = SIZE_MAX);
  void learn(History& history, RowId build, const StoredAltitude& stored_altitude);

  Store store_;
  RowId suite_;
  std::optional<Catalog> catalog_;
  bool lagged_ = false;
  RowId offered_session_ = 0;
  std::vector<Report> offered_;
};

std::vector<std::string> fully_tested_commits(Store store, const Session& session);
std::vector<TestPath> tests_seen_before(Store store, const StoredSession& stored, std::size_t depth);

}  // namespace smart_tests
