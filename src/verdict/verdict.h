#pragma once

// The one answer to "did everything run, and was it good?". Commands, pages, webhooks, triggers and learning all ask
// `judge`, and none of them works out an answer of its own. It assumes nothing: to pass, the ledger must hold proof.

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/describe.h"
#include "domain/list_status.h"
#include "domain/run.h"
#include "domain/session_record.h"

namespace smart_tests {

// How much of a build a ledger holds, which decides what may be missing from it.
enum class LedgerScope : std::uint8_t {
  session,   // One session. Other bins are checked only if their workers share this session.
  reported,  // The sessions of a build that have results so far.
  build,     // Every session that was started.
};

// A suite, in one flavor, that recent builds of this kind all had.
struct UsualSuite {
  std::string suite;
  Flavors flavors;
  std::size_t sessions = 0;  // The fewest sessions that it had in any of those builds.
};

// What was listed, selected, handed out and reported, and how each runner ended.
struct Ledger {
  std::span<const SessionRecord> sessions;  // Oldest first.
  LedgerScope extent = LedgerScope::session;
  std::vector<std::string> required_suites;
  std::vector<UsualSuite> usual_suites;
  // The marks as they are now. They only add notes, since each result records whether it was in quarantine.
  std::span<const Mark> marks;
};

// Whether a failure came with the change. A case is new if it passed on the change's base.
struct Onset {
  enum class Kind : std::uint8_t {
    unknown,  // The base has no result of the case.
    is_new,
    inherited,
    long_inherited,  // It has failed in every build that was searched.
    passed_earlier,  // The base has no result of the case, and it passed in a build before the base.
  };

  Kind kind = Kind::unknown;
  std::string build;  // The one in which it passed, or else the first in which it failed.
  std::optional<Instant> time;

  [[nodiscard]] bool is_inherited() const { return kind == Kind::inherited || kind == Kind::long_inherited; }
};
DESCRIBE_FIELDS(Onset, kind, build, time);

// A case that failed, whether or not it then passed on a retry.
struct JudgedCase {
  TestPath path;
  std::string suite;
  Outcome outcome = Outcome::passed;
  std::string errors;  // `errors` and `output` come from the case's last failure.
  std::string output;
  bool quarantined = false;  // Its failure is excused.
  std::string flavor;
  PublicId session = 0;  // The one that has that last failure.
  Onset onset;           // Only reports look this up, in the builds before.
};
DESCRIBE_FIELDS(JudgedCase, path, suite, outcome, errors, output, quarantined, flavor, session, onset);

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
  std::vector<JudgedCase> failures;  // Includes the excused failures.
  std::vector<JudgedCase> flakes;
  std::vector<TestPath> missing;  // Sorted. Tests that had to run, and have no result.
  std::vector<Problem> problems;
  std::vector<std::string> notes;  // What a person should know, although it does not change the verdict.
  CaseCounts counts;

  [[nodiscard]] VerdictState state() const;
  [[nodiscard]] bool passed() const { return state() == VerdictState::passed; }
  // Whether it passes only because there were no tests to run.
  [[nodiscard]] bool is_empty() const { return passed() && counts.cases == 0; }
  // Every result is in, whether good or bad.
  [[nodiscard]] bool is_complete() const;
  // The number of failures that are not excused.
  [[nodiscard]] std::size_t actionable() const;
  [[nodiscard]] std::vector<std::string> problem_texts() const;
  // Why it does not pass, a phrase for each reason.
  [[nodiscard]] std::vector<std::string> reasons() const;
};

Verdict judge(const Ledger& ledger);

ListStatus list_status_of(const Verdict& verdict);

// "passed", "failed" or "incomplete".
std::string_view verdict_name(VerdictState state);

}  // namespace smart_tests
