#include "verdict/verdict.h"

#include <algorithm>
#include <array>
#include <map>

#include "base/error.h"
#include "base/sorted.h"
#include "base/text.h"
#include "verdict/quarantine.h"
#include "verdict/run_verdict.h"
#include "verdict/shared_work.h"

namespace smart_tests {
namespace {

using SessionsByRun = std::map<std::pair<std::string, Flavors>, Sessions>;

void check_suites(const Ledger& ledger, const SessionsByRun& runs, Verdict& verdict) {
  for (const auto& suite : ledger.required_suites) {
    if (std::ranges::none_of(runs, [&](const auto& run) { return run.first.first == suite; }))
      verdict.problems.push_back({.kind = Problem::Kind::absence,
                                  .text = fmt::format("the settings require suite {}, which has no session", suite)});
  }
  for (const auto& usual : ledger.usual_suites) {
    const auto run = runs.find({usual.suite, usual.flavors});
    const std::string label = run_label(usual.suite, usual.flavors);
    if (run == runs.end()) {
      verdict.notes.push_back(
          fmt::format("suite {} ran in all recent builds of this kind, but not in this one; to fail for that, add it "
                      "to required_suites in smart-tests.toml",
                      label));
    } else if (run->second.size() < usual.sessions && queue_of(*run->second.front()).empty()) {
      verdict.notes.push_back(fmt::format("suite {} has {}, where recent builds of this kind had {} or more", label,
                                          counted(run->second.size(), "session"), usual.sessions));
    }
  }
}

void note_later_quarantines(std::span<const Mark> marks, const RunVerdict& run, const std::string& suite,
                            Verdict& verdict) {
  const Quarantine quarantine(marks, suite);
  const auto count = static_cast<std::size_t>(
      std::ranges::count_if(run.excusable, [&](const TestPath& test) { return quarantine.covers(test); }));
  if (count == 0) return;
  verdict.notes.push_back(
      fmt::format("{} of suite {} went into quarantine after this run. The run keeps its verdict, and in a new run {}",
                  counted(count, "failed case"), suite, count == 1 ? "it is excused" : "they are excused"));
}

}  // namespace

VerdictState Verdict::state() const {
  if (actionable() > 0 || std::ranges::count(problems, Problem::Kind::error, &Problem::kind) > 0)
    return VerdictState::failed;
  return is_complete() ? VerdictState::passed : VerdictState::incomplete;
}

bool Verdict::is_complete() const {
  return missing.empty() && std::ranges::count(problems, Problem::Kind::error, &Problem::kind) == std::ssize(problems);
}

std::size_t Verdict::actionable() const {
  return std::ranges::count(failures, false, &JudgedCase::quarantined);
}

std::vector<std::string> Verdict::problem_texts() const {
  std::vector<std::string> texts;
  std::ranges::transform(problems, std::back_inserter(texts), &Problem::text);
  return texts;
}

std::vector<std::string> Verdict::reasons() const {
  std::vector<std::string> texts;
  if (actionable() > 0) texts.push_back(counted(actionable(), "case") + " failed");
  append(texts, problem_texts());
  if (!missing.empty()) {
    texts.push_back(fmt::format("there is no result of {}, such as {}", counted(missing.size(), "selected test"),
                                runner_spelling(missing.front())));
  }
  return texts;
}

Verdict judge(const Ledger& ledger) {
  SessionsByRun runs;
  for (const auto& record : ledger.sessions) runs[{record.session.suite, record.session.flavors}].push_back(&record);
  Verdict verdict;
  if (runs.empty())
    verdict.problems.push_back(
        {.kind = Problem::Kind::absence, .text = "no results were recorded: the build has no session"});
  for (const auto& [key, sessions] : runs) {
    const Workers workers(sessions);
    const RunVerdict run = judge_run(workers, SettledCases(workers), ledger.extent);
    append(verdict.failures, run.verdict.failures);
    append(verdict.flakes, run.verdict.flakes);
    append(verdict.missing, run.verdict.missing);
    append(verdict.problems, run.verdict.problems);
    append(verdict.notes, run.verdict.notes);
    verdict.counts.add(run.verdict.counts);
    note_later_quarantines(ledger.marks, run, key.first, verdict);
  }
  sort_unique(verdict.missing);
  check_suites(ledger, runs, verdict);
  return verdict;
}

ListStatus list_status_of(const Verdict& verdict) {
  if (verdict.state() == VerdictState::failed) return ListStatus::failed;
  if (!verdict.passed()) return verdict.counts.cases == 0 ? ListStatus::no_results : ListStatus::incomplete;
  if (verdict.is_empty()) return ListStatus::empty;
  return verdict.counts.flaky > 0 ? ListStatus::flaky : ListStatus::passed;
}

std::string_view verdict_name(VerdictState state) {
  return std::array{"passed", "failed", "incomplete"}.at(static_cast<std::size_t>(state));
}

}  // namespace smart_tests
