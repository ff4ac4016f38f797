#pragma once

// The answers of the calls that report on a whole build, and that explain a selection.

#include <optional>
#include <string>
#include <vector>

#include "base/describe.h"
#include "health/selection_summary.h"
#include "verdict/verdict.h"

namespace smart_tests {

// The verdict on a part of a build, without its cases.
struct VerdictLine {
  ListStatus status = ListStatus::unjudged;
  CaseCounts counts;
  std::vector<std::string> reasons;  // Why it does not pass.
};
DESCRIBE_FIELDS(VerdictLine, status, counts, reasons);

// One session of a build.
struct BuildJob {
  PublicId session = 0;
  std::string name;  // Such as "test, bin 2/4".
  VerdictLine verdict;
  std::string remark;  // Such as that its worker has died, or that CI has run it again.
  std::optional<std::size_t> tests_given;
  Micros elapsed = 0;  // 0 unless `run` has timed it.
  std::string url;     // Of its page in the CI system.
};
DESCRIBE_FIELDS(BuildJob, session, name, verdict, remark, tests_given, elapsed, url);

struct BuildSelection {
  PublicId session = 0;
  PublicId subset = 0;
  SelectionSummary summary;
};
DESCRIBE_FIELDS(BuildSelection, session, subset, summary);

// One suite of a build, in one flavor.
struct BuildRun {
  std::string suite;
  std::string flavor;
  VerdictLine verdict;
  std::vector<BuildSelection> selections;  // The workers that share a selection have it here once.
  std::vector<BuildJob> jobs;
  std::vector<TestPath> missing;
  Micros elapsed = 0;  // These three are those of RunSummary.
  Micros saved = 0;
  bool is_measured = false;

  [[nodiscard]] std::string label() const { return flavor.empty() ? suite : suite + " (" + flavor + ")"; }
};
DESCRIBE_FIELDS(BuildRun, suite, flavor, verdict, selections, jobs, missing, elapsed, saved, is_measured);

struct BuildReport {
  Build build;
  Verdict verdict;             // That of `gate --build`.
  std::vector<BuildRun> runs;  // Those that have not passed come first.
  Micros saved = 0;
  bool is_measured = true;

  // Names the suite and the job in which a case ran, as far as the build has several.
  [[nodiscard]] std::string place_of(const JudgedCase& each) const;
};
DESCRIBE_FIELDS(BuildReport, build, verdict, runs, saved, is_measured);

struct ExplainQuestion {
  std::string test;                // A pattern, or a part of a name.
  std::optional<PublicId> subset;  // Without it, the latest subset that has such a test is explained.
  std::string suite;               // These two narrow that search, unless they are empty.
  std::string build;
  std::string branch;  // Its subsets are searched first.
};
DESCRIBE_FIELDS(ExplainQuestion, test, subset, suite, build, branch);

struct Explanation {
  TestPath test;
  bool is_selected = false;
  std::string decision;  // The rule or cut that took it or left it.
  std::size_t rank = 0;  // From 1.
  std::optional<Micros> expected;
  std::string ranking;             // Why it has that rank, unless the decision says so.
  std::vector<std::string> links;  // What leads from it to the change, in whole chains.
  std::string edited_file;         // The edited code that its trace leads to. The line is 0 if there is none.
  std::uint32_t edited_line = 0;
  std::string worker;  // The job that was given it, if the run has several.
  PublicId worker_session = 0;
};
DESCRIBE_FIELDS(Explanation, test, is_selected, decision, rank, expected, ranking, links, edited_file, edited_line,
                worker, worker_session);

struct Explanations {
  PublicId subset = 0;
  Session session;
  SelectionSummary summary;  // It has no `skips`.
  std::size_t matches = 0;
  std::vector<Explanation> tests;  // The first few of the matches, by rank.
};
DESCRIBE_FIELDS(Explanations, subset, session, summary, matches, tests);

}  // namespace smart_tests
