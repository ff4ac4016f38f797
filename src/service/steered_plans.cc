#include "service/steered_plans.h"

#include <algorithm>
#include <map>

#include "base/error.h"
#include "base/sorted.h"
#include "base/text.h"
#include "domain/granularity.h"
#include "health/test_health.h"
#include "select/strategies.h"
#include "service/suite_history.h"
#include "store/marks.h"
#include "store/reports.h"
#include "store/runs.h"

namespace smart_tests {
namespace {

// Adds the new names of the tests whose files the change has renamed. The result is sorted.
std::vector<TestPath> with_new_names(std::vector<TestPath> tests, const Change& change) {
  std::map<std::string_view, std::string_view> new_names;
  for (const auto& rename : change.renames) new_names[rename.from] = rename.to;
  for (std::size_t n = 0, count = tests.size(); n < count; ++n) {
    if (const auto moved = new_names.find(tests[n].file()); moved != new_names.end())
      tests.push_back(tests[n].moved_to(std::string(moved->second)));
  }
  sort_unique(tests);
  return tests;
}

std::map<TestPath, FlakeCount> flaky_tests(Store store, RowId granularity, const Catalog& catalog, Instant time) {
  HealthTally tally;
  for_each_run(store, granularity, {.from = time - (k_health_days * k_day)}, [&](const LoggedRun& run) {
    tally.add(run);
    return true;
  });
  std::map<TestPath, FlakeCount> flaky;
  for (TestNumber number = 0; number < tally.tests().size(); ++number) {
    const TestHealth& test = tally.tests()[number];
    if (test.flakes > 0) flaky[catalog.path(number)] = {.flakes = test.flakes, .runs = test.runs};
  }
  return flaky;
}

// The tests that failed in the latest build with these flavors, on this branch or else on any. A test which that build
// left out has not passed, so its result comes from earlier builds, back to a full run.
std::vector<TestPath> failed_last(Store store, RowId granularity, const Catalog& catalog, const std::string& line,
                                  const Flavors& flavors) {
  constexpr std::size_t k_most_runs = 200;
  std::vector<TestPath> failed;
  std::map<std::string, std::vector<bool>> seen;  // For each flavor, the tests whose last result is known.
  std::size_t runs = 0;
  RowId full_build = 0;
  bool exactly = true;
  const auto take = [&](const LoggedRun& run) {
    if (full_build != 0 && run.build != full_build) return false;
    const Flavors own = flavors_from_label(run.flavor);
    const auto fits = [&](const auto& wanted) {
      return own.contains(wanted.first) ? own.at(wanted.first) == wanted.second : !exactly;
    };
    if (!std::ranges::all_of(flavors, fits)) return true;
    auto& known = seen.try_emplace(run.flavor, catalog.size()).first->second;
    for (std::size_t n = 0; n < run.results.tests.size(); ++n) {
      const TestNumber test = run.results.tests[n];
      if (run.results.outcomes[n] == Outcome::failed && !known.at(test)) failed.push_back(catalog.path(test));
      if (run.results.outcomes[n] != Outcome::skipped) known.at(test) = true;
    }
    if (run.summary.full) full_build = run.build;
    return ++runs < k_most_runs;
  };
  if (!line.empty()) for_each_run(store, granularity, {.line = line}, take);
  if (runs == 0) for_each_run(store, granularity, {}, take);
  // A suite may not record its browser at all, so as a last resort a run matches a flavor key that it lacks.
  exactly = false;
  if (runs == 0) for_each_run(store, granularity, {}, take);
  sort_unique(failed);
  return failed;
}

StrategyInputs facts_for(Store store, const StoredSession& stored, const Plan& plan, const SubsetRequest& request) {
  const Session& session = stored.session;
  const Criteria& criteria = request.steering.criteria;
  StrategyInputs facts{.change = request.change && request.change->known ? *request.change : session.change,
                       .map = request.source_map ? &*request.source_map : nullptr,
                       .time = session.build.position};
  if (!criteria.has(Strategy::flaky) && !criteria.has(Strategy::failed_last_run)) return facts;
  SuiteHistory suite_history(store, stored.suite);
  auto candidates = plan.paths(plan.all());
  sort_unique(candidates);
  const RowId granularity = suite_history.update_run_log(suite_history.granularity_of(candidates));
  if (criteria.has(Strategy::flaky)) facts.flaky = flaky_tests(store, granularity, suite_history.catalog(), facts.time);
  Flavors flavors = session.flavors;
  if (!criteria.browser.empty()) flavors["browser"] = criteria.browser;
  if (criteria.has(Strategy::failed_last_run))
    facts.failed_last = with_new_names(
        failed_last(store, granularity, suite_history.catalog(), session.build.line(), flavors), facts.change);
  return facts;
}

// Some runners report what a filter left out as skipped, so a skip is no run.
void exclude_already_run(Store store, const StoredSession& stored, Plan& plan) {
  auto candidates = plan.paths(plan.all());
  sort_unique(candidates);
  std::vector<bool> ran(candidates.size());
  const Catalog catalog(store, stored.suite);
  for (const auto& report : reports_of(store, stored.id, catalog, Outputs::omit)) {
    for (const auto& result : report.cases) {
      const TestPath* test = result.status != Status::skipped ? candidate_of(candidates, result.path) : nullptr;
      if (test != nullptr) ran[test - candidates.data()] = true;
    }
  }
  std::size_t count = 0;
  for (auto& test : plan.tests) {
    if (!ran[std::ranges::lower_bound(candidates, test.path) - candidates.begin()]) continue;
    test.priority = Priority::excluded;
    test.reason = "it has run in this session already";
    ++count;
  }
  plan.notes.push_back(fmt::format("left out {} that ran in this session already", counted(count, "test")));
}

}  // namespace

Rules with_marks(Store store, Rules rules, std::string_view suite) {
  for (const auto& mark : all_marks(store)) {
    if (mark.holds_in(suite)) rules.tags[mark.tag].push_back(mark.test);
  }
  return rules;
}

Plan steered_plan(Store store, const StoredSession& stored, Plan plan, const SubsetRequest& request) {
  const Steering& steering = request.steering;
  if (request.source_map) add_declared_tags(plan, *request.source_map);
  Criteria criteria = steering.criteria;
  // The tag `critical` also selects the tests that have the settings' own name for it.
  if (contains(criteria.tags, "critical") && request.rules.critical_tag != "critical")
    criteria.tags.push_back(request.rules.critical_tag);
  const bool remainder = steering.skip_already_run && criteria.strategies.empty() && !request.policy.goal.stated;
  if (remainder) criteria.add("all");
  apply_strategies(plan, criteria, facts_for(store, stored, plan, request));
  if (remainder) plan.strategy = "the remainder";
  if (steering.skip_already_run) exclude_already_run(store, stored, plan);
  return steer(std::move(plan), steering, stored.session);
}

}  // namespace smart_tests
