#pragma once

// What `calibrate` has found. It makes *faults* from a project's own commits, and *rehearses* each: it ranks the tests
// as `subset` would, and notes where the first failure stood. A fault is no build, and its failures are no test's.

#include <cstdint>
#include <string>
#include <vector>

#include "base/describe.h"
#include "base/time.h"
#include "domain/change.h"

namespace smart_tests {

// The kinds that are most like real breaks come first. The numeric values are stored.
enum class FaultKind : std::uint8_t {
  without_tests,  // A commit without its edits to tests.
  undone,         // Today's code with a commit undone.
  part,           // Today's code with one hunk of a commit undone.
  mutation,       // Today's code with an operator swapped.
};
constexpr std::size_t k_fault_kinds = 4;

// Only a fault that `broke` a test counts. The numeric values are stored.
enum class FaultOutcome : std::uint8_t {
  broke,
  harmless,
  misfit,  // It cannot be made, since the code has changed too much.
  unloadable,
  unreliable,  // Its failures did not repeat, or also came without it.
  hung,
};

// Some tests that have about the same evidence. The first two are what that evidence adds to their margins.
struct EvidenceGroup {
  float execution = 0;
  float similarity = 0;
  float share = 0;  // Their share of the chance that something fails.
};
DESCRIBE_FIELDS(EvidenceGroup, execution, similarity, share);

struct RankedFailure {
  // The logarithm of the test's share of the chance over its share of the time. Unlike a score, this does not depend
  // on the machine's speed or on the suite's length.
  float lift = 0;
  EvidenceGroup evidence;
};
DESCRIBE_FIELDS(RankedFailure, lift, evidence);

// How the tests were ranked for a fault. It has enough to tell what other powers for the evidence would have given.
struct FaultRanking {
  std::vector<RankedFailure> failures;  // Empty if there is no such ranking.
  std::vector<EvidenceGroup> groups;    // They hold all tests.
  // The share of the suite's work that a cut takes at each whole lift, from `k_highest_lift` down.
  std::vector<float> work;
};
DESCRIBE_FIELDS(FaultRanking, failures, groups, work);

constexpr int k_highest_lift = 10;

struct Fault {
  std::string id;  // The same whenever this fault is made.
  FaultKind kind = FaultKind::without_tests;
  std::string commit;  // The one that it was made from.
  FaultOutcome outcome = FaultOutcome::harmless;
  // A pipeline may have traces or not, so each fault is ranked in both ways.
  FaultRanking traced;
  FaultRanking untraced;
};
DESCRIBE_FIELDS(Fault, id, kind, commit, outcome, traced, untraced);

// The suite at one time.
struct SuiteSketch {
  Instant time = 0;
  std::vector<std::uint32_t> tests;  // The lowest hashes of the tests' names, sorted. They are a fair sample.
  Micros work = 0;
  Micros start = 0;  // These two are on the clock.
  Micros full_run = 0;
};
DESCRIBE_FIELDS(SuiteSketch, time, tests, work, start, full_run);

// One call of `calibrate`.
struct Calibration {
  std::string uid;
  std::string suite;
  SuiteSketch sketch;
  std::vector<Fault> faults;
};
DESCRIBE_FIELDS(Calibration, uid, suite, sketch, faults);

// What a suite's rehearsals amount to now.
struct RehearsalReport {
  struct Promise {
    double confidence = 0;
    std::size_t faults_needed = 0;
    std::size_t faults = 0;  // Those that set the cut, or 0 if there are too few.
    FaultKind easiest_kind = FaultKind::without_tests;
    double work_share = 0;  // The mean for all faults.
    Micros elapsed = 0;
    std::size_t real_breaks = 0;  // Those that have been held against the cut.
    std::size_t real_misses = 0;
    bool is_replaced = false;  // There are enough real breaks to do without the faults.
  };

  Instant time = 0;  // That of the latest calibration.
  double age = 0;    // Also of the latest. At 1 it is no longer used.
  std::size_t tried = 0;
  std::vector<std::size_t> breaking;  // How many faults of each kind are in use.
  bool is_traced = false;
  Micros full_run = 0;
  EvidencePowers powers;
  std::size_t fitted_on = 0;  // How many faults gave the powers. They have no part in a cut.
  std::vector<Promise> promises;
  bool is_timed_with_tracing = false;  // No run without tracing has been timed yet, so a plain one may be quicker.
};
DESCRIBE_FIELDS(RehearsalReport::Promise, confidence, faults_needed, faults, easiest_kind, work_share, elapsed,
                real_breaks, real_misses, is_replaced);
DESCRIBE_FIELDS(RehearsalReport, time, age, tried, breaking, is_traced, full_run, powers, fitted_on, promises,
                is_timed_with_tracing);

// From this age on `doctor` asks for a new calibration, which rehearses the same faults again.
constexpr double k_age_to_renew = 0.5;

}  // namespace smart_tests
