#include "service/onsets.h"

#include <algorithm>
#include <map>

#include "base/sorted.h"
#include "service/case_results.h"
#include "service/lookup.h"
#include "service/suite_log.h"
#include "store/builds.h"
#include "verdict/runs.h"

namespace smart_tests {
namespace {

constexpr std::size_t k_most_runs = 100;

struct EarlierRun {
  RowId row = 0;
  Build build;
  bool is_full = false;
};

// The runs of the change's base and of the builds before it, newest first.
std::vector<EarlierRun> runs_before(Store store, const SuiteLog& log, const Session& session) {
  const Build& own = session.build;
  const std::string base = session.change.base_branch.empty() ? own.base_branch() : session.change.base_branch;
  const std::string flavor = flavor_label(session.flavors);
  const std::string code = own.code();
  std::vector<EarlierRun> runs;
  log.walk({.before = own.position, .line = base.empty() ? own.line() : base, .results = false},
           [&](const LoggedRun& run) {
             if (run.flavor != flavor || run.code == code) return true;
             Build build = load_build(store, run.build);
             if (build.edits_digest.empty())
               runs.push_back({.row = run.build, .build = std::move(build), .is_full = run.summary.full});
             return runs.size() < k_most_runs;
           });
  // What the base branch has done since the change left it says nothing about the change.
  const auto at_base = std::ranges::find_if(runs, [&](const EarlierRun& run) {
    return std::ranges::any_of(
        run.build.commits(), [&](const std::string& commit) { return contains(session.change.base_commits, commit); });
  });
  if (!base.empty() && at_base != runs.end()) runs.erase(runs.begin(), at_base);
  return runs;
}

// A file that fails to load has a result of its own, and so has each file of an imported history.
Outcome outcome_of(const TestPath& path, const Run& run) {
  for (std::size_t depth = path.depth(); depth > 0; --depth) {
    if (const TestOutcome* result = run.find(path.ancestor(depth))) return result->outcome;
  }
  const auto next = std::ranges::lower_bound(
      run.tests, path.text() + "#", {}, [](const TestOutcome& test) -> const std::string& { return test.path.text(); });
  const bool has_cases = next != run.tests.end() && next->path.ancestor(path.depth()) == path;
  return has_cases ? Outcome::passed : Outcome::skipped;
}

// Returns whether the search for this case has ended.
bool take_in(Outcome outcome, const EarlierRun& run, Onset& onset) {
  const Onset here{.kind = Onset::Kind::long_inherited, .build = run.build.name, .time = run.build.time};
  if (outcome == Outcome::failed) {
    onset = here;
    return false;
  }
  // A subset may have left the case out, while a full run lacks it only if it was not there yet.
  if (outcome == Outcome::skipped && !run.is_full) return false;
  if (onset.kind == Onset::Kind::long_inherited) {
    onset.kind = Onset::Kind::inherited;
  } else if (outcome != Outcome::skipped) {
    onset = here;
    onset.kind = Onset::Kind::is_new;
  }
  return true;
}

void find_in_run(Store store, std::vector<JudgedCase*> open) {
  const StoredSession stored = require_session(store, {.id = open.front()->session});
  auto log = SuiteLog::open(store, stored.session.suite);
  if (!log) return;
  std::vector<TestPath> paths(open.size());
  std::ranges::transform(open, paths.begin(), &JudgedCase::path);
  const auto wanted = numbers_around(log->catalog(), paths);
  for (const auto& earlier : runs_before(store, *log, stored.session)) {
    const auto runs = runs_of(results_in_run(store, earlier.row, stored, wanted, Outputs::omit), each_case());
    std::erase_if(open, [&](JudgedCase* failure) {
      return take_in(runs.empty() ? Outcome::skipped : outcome_of(failure->path, runs.front()), earlier,
                     failure->onset);
    });
    if (open.empty()) return;
  }
}

}  // namespace

void find_onsets(Store store, std::span<JudgedCase> failures) {
  std::map<std::pair<std::string, std::string>, std::vector<JudgedCase*>> by_run;
  for (auto& failure : failures) by_run[{failure.suite, failure.flavor}].push_back(&failure);
  for (auto& [run, cases] : by_run) find_in_run(store, std::move(cases));
}

}  // namespace smart_tests
