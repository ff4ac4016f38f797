#pragma once

// The one answer to "did everything run, and was it good?". Commands, pages, webhooks, triggers and learning all ask
// `judge`, and none of them works out an answer of its own. It assumes nothing: to pass, the ledger must hold proof.

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "domain/run.h"
#include "domain/session_record.h"

namespace smart_tests {

// How much of a build a ledger holds, which decides what may be missing from it.
enum class Extent : std::uint8_t {
  session,   // One session. It answers for other bins only if their workers share it.
  reported,  // The sessions of a build that have results so far.
  build,     // Every session that was started.
};

// A suite, in one flavor, that recent builds of this kind all had.
struct UsualSuite {
  std::string suite;
  Flavors flavors;
  std::size_t sessions = 0;  // The fewest that any of them had.
};

// What was listed, selected, handed out and reported, and how each runner ended.
struct Ledger {
  std::span<const SessionRecord> sessions;  // Oldest first.
  Extent extent = Extent::session;
  std::vector<std::string> required_suites;
  std::vector<UsualSuite> usual_suites;
  std::span<const Mark> marks;  // As they are now. They only add notes, since each result knows its own quarantine.
};

// A case that failed, for good or before it passed on a retry.
struct JudgedCase {
  TestPath path;
  std::string suite;
  Outcome outcome = Outcome::passed;
  std::string errors;  // These two are of its last failure.
  std::string output;
  bool quarantined = false;  // Its failure is excused.
};

// A reason not to pass, other than a failed case or a test with no result.
struct Problem {
  enum class Kind : std::uint8_t {
    error,    // The runner failed for something that no test explains. The verdict is "failed".
    loss,     // Results are lost, as when a runner stopped early. The verdict is "incomplete".
    absence,  // Results are not there, but may yet come. The verdict is "incomplete" too.
  };

  Kind kind = Kind::error;
  std::string text;
};

struct Verdict {
  std::vector<JudgedCase> failures;  // With those that are excused.
  std::vector<JudgedCase> flakes;
  std::vector<TestPath> missing;  // Sorted. Tests that had to run, and have no result.
  std::vector<Problem> problems;
  std::vector<std::string> notes;  // What a person should know, although it does not change the verdict.
  CaseCounts counts;

  [[nodiscard]] VerdictState state() const;
  [[nodiscard]] bool passed() const { return state() == VerdictState::passed; }
  // It passes, but only because it was given no tests.
  [[nodiscard]] bool is_empty() const { return passed() && counts.cases == 0; }
  // Every result is in, whether good or bad.
  [[nodiscard]] bool is_complete() const;
  // The failures that are not excused.
  [[nodiscard]] std::size_t actionable() const;
  [[nodiscard]] std::vector<std::string> problem_texts() const;
  // Why it does not pass, a phrase for each reason.
  [[nodiscard]] std::vector<std::string> reasons() const;
};

Verdict judge(const Ledger& ledger);

// "passed", "failed" or "incomplete".
std::string_view verdict_name(VerdictState state);

}  // namespace smart_tests
