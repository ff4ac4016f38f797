#include "verdict/run_verdict.h"

#include <algorithm>

#include "base/error.h"
#include "base/sorted.h"
#include "base/text.h"
#include "domain/test_patterns.h"
#include "verdict/endings.h"
#include "verdict/handouts.h"

namespace smart_tests {
namespace {

void add_cases(const SettledCases& cases, const std::string& suite, RunVerdict& run) {
  Verdict& verdict = run.verdict;
  for (const auto& each : cases.all()) {
    const TestPath& path = each.result->path;
    if (each.unreached) verdict.missing.push_back(path);
    if (each.failure == nullptr) continue;
    if (each.excusable && !each.excused) run.excusable.push_back(path);
    (each.stands ? verdict.failures : verdict.flakes)
        .push_back({.path = path,
                    .suite = suite,
                    .outcome = each.stands ? Outcome::failed : Outcome::flaky,
                    .errors = each.failure->errors,
                    .output = each.failure->output,
                    .quarantined = each.excused,
                    .flavor = flavor_label(each.failed_in->flavors),
                    .session = each.failed_in->id});
  }
  // A case may have failed in several browsers. It is named once, and excused only if it is excused in all.
  for (auto* list : {&verdict.failures, &verdict.flakes}) {
    std::ranges::stable_sort(*list, {}, [](const JudgedCase& each) { return std::tie(each.path, each.quarantined); });
    list->erase(std::ranges::unique(*list, {}, &JudgedCase::path).begin(), list->end());
  }
}

// A build has not tested a suite if every test of it was skipped. For a single session that is acceptable, and only
// noted, if `run` saw how its runner ended.
void check_something_ran(const Workers& workers, LedgerScope extent, const std::string& label, Verdict& verdict) {
  if (verdict.counts.cases == 0 || verdict.counts.cases != verdict.counts.skipped) return;
  std::string text = fmt::format("every test of {} was skipped", label);
  if (extent == LedgerScope::session &&
      std::ranges::all_of(workers.batches(), [](const Batch& batch) { return batch.origin().ending.has_value(); })) {
    verdict.notes.push_back(std::move(text));
  } else {
    verdict.problems.push_back({.kind = Problem::Kind::absence, .text = std::move(text)});
  }
}

}  // namespace

RunVerdict judge_run(const Workers& workers, const SettledCases& cases, LedgerScope extent) {
  const Session& first = workers.sessions().front()->session;
  const std::string label = run_label(first.suite, first.flavors);
  HandoutCheck handouts = check_handouts(workers, extent, label);
  RunVerdict run{.verdict = {.missing = std::move(handouts.missing),
                             .problems = ending_problems(workers),
                             .counts = cases.counts()},
                 .never_reported = std::move(handouts.never_reported)};
  Verdict& verdict = run.verdict;
  append(verdict.problems, handouts.problems);
  add_cases(cases, first.suite, run);
  sort_unique(verdict.missing);
  check_something_ran(workers, extent, label, verdict);
  const auto like_a_test = std::ranges::find_if_not(run.never_reported, &TestPath::may_be_helper);
  if (!run.never_reported.empty() && verdict.counts.cases > 0) {
    verdict.notes.push_back(fmt::format(
        "there has never been a result of {} of {}, such as {}", counted(run.never_reported.size(), "listed file"),
        label, runner_spelling(like_a_test != run.never_reported.end() ? *like_a_test : run.never_reported[0])));
  }
  return run;
}

std::string run_label(const std::string& suite, const Flavors& flavors) {
  return flavors.empty() ? suite : fmt::format("{} ({})", suite, flavor_label(flavors));
}

}  // namespace smart_tests
