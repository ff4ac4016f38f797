#include "service/onsets.h"

#include <algorithm>
#include <deque>
#include <map>

#include "base/sorted.h"
#include "service/case_results.h"
#include "service/lookup.h"
#include "service/suite_log.h"
#include "store/builds.h"
#include "store/commits.h"
#include "verdict/runs.h"

namespace smart_tests {
namespace {

constexpr std::size_t k_most_runs = 100;

constexpr std::size_t k_most_ancestors = 2000;

struct EarlierRun {
  RowId row = 0;
  Build build;
  bool is_full = false;
  std::size_t distance = 0;  // How many commits it lies before the base, or 0 where commits do not tell.
};

using Distances = std::map<std::string, std::size_t>;

Distances ancestors_of(Store store, std::span<const std::string> commits) {
  Distances distances;
  std::deque<std::string> waiting;
  for (const auto& hash : commits) {
    if (distances.emplace(hash, 0).second) waiting.push_back(hash);
  }
  for (; !waiting.empty() && distances.size() < k_most_ancestors; waiting.pop_front()) {
    for (const auto& parent : find_commit(store, waiting.front()).value_or(Commit()).parents) {
      if (distances.emplace(parent.hash, distances[waiting.front()] + 1).second) waiting.push_back(parent.hash);
    }
  }
  return distances;
}

// The runs of the change's base and of the builds before it, the nearest first. What the base branch has done since the
// change left it says nothing about the change.
std::vector<EarlierRun> runs_before(Store store, const SuiteLog& log, const Session& session) {
  const Build& own = session.build;
  const std::string base = session.change.base_branch.empty() ? own.base_branch() : session.change.base_branch;
  const std::string flavor = flavor_label(session.flavors);
  const std::string code = own.code();
  const Distances ancestors = base.empty() ? Distances() : ancestors_of(store, session.change.base_commits);
  std::vector<EarlierRun> runs;
  std::size_t seen = 0;
  // The base's own build may have started after that of the change.
  const Instant before = own.position + (ancestors.empty() ? 0 : k_day);
  log.walk({.before = before, .line = base.empty() ? own.line() : base, .results = false}, [&](const LoggedRun& run) {
    if (run.flavor != flavor || run.position == own.position || (base.empty() && run.code == code)) return true;
    EarlierRun earlier{.row = run.build, .build = load_build(store, run.build), .is_full = run.summary.full};
    const auto& repositories = earlier.build.repositories;
    const auto ancestor = repositories.empty() ? ancestors.end() : ancestors.find(repositories.front().commit);
    if (ancestor != ancestors.end()) earlier.distance = ancestor->second;
    const bool is_before =
        ancestors.empty() || repositories.empty() ? run.position < own.position : ancestor != ancestors.end();
    // A pipeline may edit the same files in every build, as when it stamps a version.
    const auto& edited = earlier.build.edits.paths;
    if (is_before && (edited.empty() || edited == own.edits.paths)) runs.push_back(std::move(earlier));
    return runs.size() < k_most_runs && ++seen < k_most_ancestors;
  });
  std::ranges::stable_sort(runs, {}, &EarlierRun::distance);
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
    onset.kind = run.distance == 0 ? Onset::Kind::is_new : Onset::Kind::passed_earlier;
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
