#include "service/quarantining.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "domain/goal.h"
#include "service/marking.h"
#include "service/suite_history.h"
#include "service/suite_log.h"
#include "store/marks.h"
#include "store/reports.h"
#include "store/workspaces.h"
#include "system/environment.h"
#include "verdict/quarantine.h"

namespace smart_tests {
namespace {

// Fewer flakes than this may be bad luck.
constexpr std::size_t k_fewest_flakes = 3;

// The cases of `test` that flaked in these runs, each with the positions of its runs.
std::map<TestPath, std::set<Instant>> flaked_cases(Store store, const std::string& suite, const TestPath& test,
                                                   std::span<const LoggedRun> runs, SuiteLog& log) {
  const auto wanted = log.catalog().numbers_where([&](std::string_view text) {
    return text.starts_with(test.text()) && log.granularity().test_of(TestPath::from_canonical(text)) == test;
  });
  std::map<TestPath, std::set<Instant>> cases;
  for (const auto& run : runs) {
    for (const auto& stored : sessions_of(store, run.build)) {
      if (stored.session.suite != suite || flavor_label(stored.session.flavors) != run.flavor) continue;
      for (const auto& report : reports_of(store, stored.id, log.catalog(), Outputs::omit, &wanted)) {
        for (const auto& result : report.cases) {
          if (result.status == Status::failed || result.status == Status::retried)
            cases[result.path].insert(run.position);
        }
      }
    }
  }
  return cases;
}

// When the test was last released from quarantine, or 0. Flakes before that time do not count again.
Instant released_at(std::span<const Mark> marks, const TestPath& test) {
  const auto found = std::ranges::find_if(
      marks, [&](const Mark& mark) { return mark.tag == k_quarantine_tag && mark.test == test.text(); });
  return found != marks.end() ? found->removed_at : 0;
}

// The combined outcome of the quarantined cases under each mark, keyed by the mark's index.
std::map<std::size_t, Outcome> outcomes_under(std::span<const Mark> marks, std::span<const Report> reports) {
  TestPatterns patterns;
  for (const auto& mark : marks) patterns.add(mark.test);
  std::map<std::size_t, Outcome> outcomes;
  for (const auto& report : reports) {
    for (const auto& result : report.cases) {
      if (!result.quarantined) continue;
      for (const auto number : patterns.covering(result.path)) {
        // A skip is no pass, whatever else passes beside it.
        Outcome& outcome = outcomes.try_emplace(number, Outcome::passed).first->second;
        if (result.status != Status::passed && outcome != Outcome::failed)
          outcome = result.status == Status::skipped ? Outcome::skipped : Outcome::failed;
      }
    }
  }
  return outcomes;
}

}  // namespace

void count_passes(Store store, const Session& session, std::span<const Report> reports) {
  auto marks = all_marks(store);
  std::erase_if(marks, [&](const Mark& mark) { return mark.tag != k_quarantine_tag || !mark.holds_in(session.suite); });
  if (marks.empty()) return;
  const std::int64_t enough = load_workspace_settings(store).passes_to_release;
  const std::string build = session.build.identity();
  for (const auto& [number, outcome] : outcomes_under(marks, reports)) {
    Mark& mark = marks[number];
    const bool failed = outcome == Outcome::failed;
    if (outcome == Outcome::skipped || (std::exchange(mark.last_build, build) == build && !failed)) continue;
    mark.passes = failed ? 0 : mark.passes + 1;
    if (mark.passes >= enough) {
      // The time advances by only one step, so that in a merge this release loses to whatever a person has done
      // meanwhile in another copy of the store.
      ++mark.changed_at;
      mark.removed_at = now();
      mark.removed_by = "passing in " + counted(mark.passes, "build") + " in a row";
    }
    save_mark(store, mark);
  }
}

void apply_quarantine_rule(Store store, const std::string& suite) {
  const auto rate = load_workspace_settings(store).quarantine_flake_rate;
  if (!rate) return;
  if (!store.has_learner) SuiteHistory(store, ensure_suite(store, suite)).learn_all();
  auto log = SuiteLog::open(store, suite);
  if (!log) return;
  // A retry turns a failure into a flake within hours, so older runs have nothing new to say.
  bool flaked_lately = false;
  log->for_each({.from = log->latest().value_or(0) - k_day, .results = false},
                [&](const LoggedRun& run) { flaked_lately |= run.summary.flaky > 0; });
  if (!flaked_lately) return;
  HealthTally tally;
  std::map<TestNumber, std::vector<LoggedRun>> flaky_runs;
  log->for_each(filter_for({}, log->latest().value_or(0)), [&](const LoggedRun& run) {
    tally.add(run);
    for (std::size_t n = 0; run.summary.flaky > 0 && n < run.results.tests.size(); ++n) {
      if (run.results.outcomes[n] == Outcome::flaky)
        flaky_runs[run.results.tests[n]].push_back(
            {.build = run.build, .position = run.position, .flavor = run.flavor});
    }
  });
  const auto marks = all_marks(store);
  const Quarantine quarantine(marks, suite);
  for (const auto& [number, runs] : flaky_runs) {
    const TestHealth& health = tally.tests()[number];
    if (runs.size() < k_fewest_flakes || health.flake_rate() < *rate || health.is_broken() ||
        quarantine.covers(log->catalog().path(number)))
      continue;
    for (const auto& [path, positions] : flaked_cases(store, suite, log->catalog().path(number), runs, *log)) {
      const auto flakes =
          static_cast<std::size_t>(std::distance(positions.upper_bound(released_at(marks, path)), positions.end()));
      if (flakes < k_fewest_flakes || static_cast<double>(flakes) < *rate * health.runs || quarantine.covers(path))
        continue;
      const Mark mark{.tag = k_quarantine_tag,
                      .test = path.text(),
                      .suite = suite,
                      .by = "the rule",
                      .why = fmt::format("flaked in {} of {}", flakes, counted(health.runs, "run"))};
      add_marks(store, {&mark, 1});
    }
  }
}

}  // namespace smart_tests
