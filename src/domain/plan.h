#pragma once

// A plan is the ranking of a suite's tests for one change. A subset is the part of a plan that was selected for one
// request. predict/ makes plans, and select/ cuts them into subsets.

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/describe.h"
#include "base/rare.h"
#include "base/time.h"
#include "domain/costs.h"
#include "domain/file_part.h"
#include "domain/goal.h"
#include "domain/rehearsal.h"
#include "domain/session.h"
#include "domain/tags.h"
#include "domain/test_path.h"

namespace smart_tests {

// The numeric values are stored, so add new ones only at the end.
enum class Priority : std::uint8_t {
  required,  // Selected whatever the goal.
  urgent,    // Always selected under a confidence goal, and first in line under a budget.
  normal,
  no_tests,  // A listed file that has turned out to hold no tests.
  dropped,   // Left out at the user's request. It runs only when the whole suite must run.
  excluded,  // Left out even when the whole suite runs, because it belongs to another job or has run already.
};

// Two scores that differ by 1 stand for chances per second whose logarithms differ by this much.
constexpr double k_score_range = 60;
// Where a cut trusts the traces, this is added to the score of a test that they rule out. That puts it behind all
// others, and a break that only such a test shows then moves the cut as far as it must.
constexpr float k_unaffected_penalty = 0.25;

// A test's place in a plan.
struct RankedTest {
  TestPath path;
  Priority priority = Priority::normal;
  bool is_new = false;
  bool has_results = false;
  bool is_unaffected = false;  // Its trace shows that the change does not reach it.
  Micros expected = 0;         // Its own time, without the loads that it shares.
  float probability = 0;       // This test's share of the chance that something fails.
  // The test's time divided by its chance of finding a failure, on a logarithmic scale from 0 to 1 that is comparable
  // across changes. Lower is better, and an urgent test has 0. A confidence goal selects the tests up to a threshold.
  float score = 0;
  float relevance = 0;  // How closely its source is related to the change, from 0 to 1.
  // The number, counting from 1, of this test's clue in the plan's evidence. A clue records what the model saw of the
  // test, and predict/reasons.h turns it into a reason.
  std::uint32_t clue = 0;
  Rare<std::string> reason;       // If this is empty, the reason is made from the clue.
  float flakiness = 0;            // The share of its failures that passed on a retry.
  std::uint32_t idle_builds = 0;  // The number of builds since it last ran.
  Instant failed_at = 0;          // The time of the latest build that it failed in, or 0.
  Rare<Tags> tags;
  TestPath source;      // The file that defines it, where the path names none.
  LoadNumber load = 0;  // The innermost load that it shares with other tests.
};

// How similar a past change was to the change under test, from most to least. The numeric values are stored.
enum class ChangeSimilarity : std::uint8_t {
  same_kind,     // Both are single changes, both batches of commits, or both unknown.
  known_change,  // Both are known.
  any,
};

struct PastBreak {
  float score = 0;  // The lowest score among the tests that the change newly broke.
  ChangeSimilarity likeness = ChangeSimilarity::any;
  float penalty = 0;  // How much higher that score is with `k_unaffected_penalty`.
};
DESCRIBE_FIELDS(PastBreak, score, likeness, penalty);

// A fault of `calibrate` that broke a test. Its score includes a margin, and any `k_unaffected_penalty`.
struct RehearsedBreak {
  float score = 0;
  FaultKind kind = FaultKind::without_tests;

  bool operator==(const RehearsedBreak&) const = default;
};
DESCRIBE_FIELDS(RehearsedBreak, score, kind);

constexpr double k_usual_learning_share = 0.1;

// What decides whether a build is a learning run.
struct LearningRuns {
  // A number from 0 to 1, drawn with the commit as the seed. The build is a learning run if this is below the share of
  // builds that must run in full.
  double lot = 1;
  std::optional<double> fixed_share;  // The share of learning runs, if the settings fix it.
  double full_run_share = 0;          // The share of recent runs that were full anyway.
  bool sampled = false;               // Subsets are in use, so full runs show only a sample of the misses.
};
DESCRIBE_FIELDS(LearningRuns, lot, fixed_share, full_run_share, sampled);

// An index into `Plan::tests`.
using Rank = std::uint32_t;
using Ranks = std::vector<Rank>;

// An immutable list of ranks whose copies share their memory. All the workers of a run have the same selection.
class SharedRanks {
 public:
  SharedRanks() = default;
  SharedRanks(Ranks ranks) : ranks_(std::make_shared<const Ranks>(std::move(ranks))) {}
  SharedRanks(std::initializer_list<Rank> ranks) : SharedRanks(Ranks(ranks)) {}

  [[nodiscard]] const Ranks& list() const;
  [[nodiscard]] const Rank* begin() const { return list().data(); }
  [[nodiscard]] const Rank* end() const { return begin() + size(); }
  [[nodiscard]] std::size_t size() const { return list().size(); }
  [[nodiscard]] bool empty() const { return size() == 0; }
  bool operator==(const SharedRanks& other) const { return ranks_ == other.ranks_ || list() == other.list(); }

 private:
  std::shared_ptr<const Ranks> ranks_;
};

// A test that cannot run without another, as the runner declares it.
struct Dependency {
  TestPath test;
  TestPath needs;
};
DESCRIBE_FIELDS(Dependency, test, needs);

// A ranking, frozen with all that is needed to cut it for any goal without looking at the history again.
struct Plan {
  std::string uid;
  std::string key;  // Identifies what the plan was made for: the code, suite, flavors and settings.
  std::string suite;
  std::string code;
  std::vector<RankedTest> tests;  // Best first.
  std::vector<PastBreak> breaks;  // Oldest first.
  std::vector<RehearsedBreak> rehearsed;
  std::vector<Dependency> dependencies;
  std::vector<SharedLoad> loads;
  std::vector<SlowFile> slow_files;  // Only a plan for parallel workers has these.
  RunnerSpeed speed;
  std::string evidence_uid;  // The uid under which the clues of its tests are stored. Empty if they all have reasons.
  bool has_history = false;  // Some candidate has a recorded run.
  bool is_untimed = false;   // No candidate has a recorded duration, so the expected times only weigh all tests alike.
  bool change_known = false;
  bool source_read = false;
  std::string change;  // A description of the change, for people.
  std::string run_all_trigger;
  std::string traces;                    // Which traces the change was placed in, for people; empty if none.
  std::vector<std::string> unaccounted;  // The changed files whose tests are not known.
  std::string seed;
  Instant time = 0;  // The time of the plan's build.
  LearningRuns learning;

  std::string strategy;               // The strategies in words, for people; empty if there are none.
  bool only_matches = false;          // Only the tests that the strategies match may be selected.
  bool matched = false;               // The strategies match at least one test.
  std::string doubt;                  // Why a strategy could not be worked out, or empty.
  std::vector<std::string> unmapped;  // Changed files that lead to no test.
  std::vector<std::string> notes;

  // Copies the fields that the plan's JSON holds. That leaves out `tests`, `breaks`, `loads` and `evidence_uid`.
  [[nodiscard]] Plan without_tests() const;
  [[nodiscard]] Ranks all() const;
  [[nodiscard]] Ranks all_but(std::span<const Rank> sorted_ranks) const;
  // The work of running these tests on one worker: their own times, and each of their loads once.
  [[nodiscard]] Micros expected_time(std::span<const Rank> ranks) const;
  // How long that work takes on the clock, with the runner's start.
  [[nodiscard]] Micros expected_elapsed(std::span<const Rank> ranks) const;
  // The test's score where the cut trusts the traces.
  [[nodiscard]] float traced_score(Rank rank) const;
  // Throws Error if the costs of a plan that was read from a file make no sense.
  void check_costs() const;
  [[nodiscard]] std::vector<TestPath> paths(std::span<const Rank> ranks) const;
};
DESCRIBE_FIELDS(Plan, uid, key, suite, code, dependencies, speed, has_history, change_known, source_read, change,
                run_all_trigger, seed, time, learning, strategy, only_matches, matched, doubt, unmapped, notes, traces,
                unaccounted, rehearsed, slow_files, is_untimed);

// Why a subset holds what it holds.
enum class Basis : std::uint8_t {
  goal,
  forced,
  run_all_path,
  learning_run,
  untrained,
  random_sample,
  traces,
  rehearsal
};

// Whether tests were chosen for the change, as against all or a sample of them.
constexpr bool is_selective(Basis basis) {
  return basis == Basis::goal || basis == Basis::traces || basis == Basis::rehearsal;
}

struct Selection {
  Basis basis = Basis::goal;
  std::string explanation;
  SharedRanks chosen;  // Sorted.
};

// The answer to one request.
struct Subset {
  PublicId id = 0;
  std::string uid;
  std::string runner;
  std::shared_ptr<const Plan> plan;
  Policy policy;
  std::optional<Bin> bin;
  std::string queue;  // The queue that its worker has joined, or empty. `handed` then grows with each batch.
  CiJob job;          // The job that asked for the subset. Another job may have recorded the session.
  Selection selection;
  // Sorted. The tests that the runner was given: this bin's part of the selection, or in observation mode its part of
  // all tests. Empty if only the subset's id was asked for.
  Ranks handed;
  // The runner itself listed the candidates, so every one holds tests. A loose list, such as the output of `find`, may
  // also include helper files.
  bool listed_by_runner = false;
  bool retries_failures = false;  // It was selected by the strategy failed-last-run.

  [[nodiscard]] std::string goal_text() const;
  [[nodiscard]] bool is_of_one_worker() const { return bin || !queue.empty(); }
  // True for a snapshot, and for a subset that is to be split later. Neither hands out any tests itself.
  [[nodiscard]] bool is_for_other_workers() const {
    return handed.empty() && !is_of_one_worker() && !selection.chosen.empty();
  }
};

}  // namespace smart_tests
