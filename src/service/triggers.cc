#include "service/triggers.h"

#include <algorithm>
#include <set>

#include "base/digest.h"
#include "base/error.h"
#include "base/sorted.h"
#include "base/text.h"
#include "domain/file_names.h"
#include "service/branch_tests.h"
#include "service/explanations.h"
#include "service/lookup.h"
#include "service/recording.h"
#include "service/remarks.h"
#include "service/session_records.h"
#include "service/subsetting.h"
#include "store/builds.h"
#include "store/source_maps.h"
#include "store/triggers.h"
#include "system/environment.h"
#include "verdict/runs.h"

namespace smart_tests {
namespace {

Trigger require_trigger(Store store, PublicId id) {
  auto trigger = find_trigger(store, id);
  if (!trigger) throw NotFound("there is no run {} in this workspace", id);
  return std::move(*trigger);
}

// Returns `tests` together with the changed test files that have never run.
std::vector<TestPath> candidates_for(std::vector<TestPath> tests, const Criteria& criteria) {
  std::set<std::pair<std::string, std::string>> kinds;
  std::set<std::string> files;
  const auto kind_of = [](std::string_view file) {
    return std::pair(std::string(file.contains('/') ? before_first(file, "/") : ""),
                     std::string(after_last(file, ".")));
  };
  for (const auto& test : tests) {
    if (!test.file().empty() && files.insert(test.file()).second) kinds.insert(kind_of(test.file()));
  }
  for (const auto& file : criteria.diff_files.value_or(std::vector<std::string>())) {
    if (is_named_as_test(file) && !files.contains(file) && kinds.contains(kind_of(file)))
      tests.push_back(TestPath::of_file(file));
  }
  sort_unique(tests);
  return tests;
}

// Returns nothing if the request is not about this suite. The ids that it finds are removed from `unknown_ids`.
std::optional<Criteria> criteria_for(const TriggerRequest& request, const std::string& suite,
                                     std::span<const TestPath> tests, std::set<std::string>& unknown_ids) {
  Criteria criteria = request.criteria;
  const bool named = unknown_ids.erase(suite_id(suite)) + unknown_ids.erase(suite) > 0;
  if (!named && !request.suite_ids.empty()) criteria.strategies.clear();
  if (named && criteria.has(Strategy::manual)) criteria.add("all");
  std::erase(criteria.strategies, Strategy::manual);
  for (const auto& test : request.case_ids.empty() ? std::span<const TestPath>() : tests) {
    if (unknown_ids.erase(case_id(suite, test)) > 0) criteria.tests.push_back(test.text());
  }
  if (!criteria.tests.empty()) criteria.add("manual");
  return criteria.strategies.empty() ? std::nullopt : std::optional(criteria);
}

std::string branch_of(const std::string& ref) {
  return ref.substr(ref.starts_with("refs/heads/") ? 11 : 0);
}

TriggerJob select_job(Store store, const Trigger& trigger, const std::string& suite, Criteria criteria,
                      std::vector<TestPath> tests) {
  auto map = load_source_map(store, ensure_suite(store, suite));
  Build build{.name = fmt::format("{}{}", k_trigger_build, trigger.id), .branch = map ? map->branch : ""};
  if (!trigger.ref.empty()) build.branch = branch_of(trigger.ref);
  if (trigger.commit.empty()) build.token = build.name;
  if (!trigger.commit.empty()) build.repositories = {{.name = ".", .commit = trigger.commit}};
  add_build(store, build);
  Session session{.suite = suite, .build = {.name = build.name}};
  if (criteria.diff_files)
    session.change = {.known = true,
                      .paths = *criteria.diff_files,
                      .description = counted(criteria.diff_files->size(), "file") + ", as the trigger names them"};
  SubsetRequest request{.session = add_session(store, {.session = session}),
                        .runner = "trigger",
                        .policy = {.allow_empty = true},
                        .rules = map ? map->rules : Rules(),
                        .steering = {.criteria = criteria},
                        .candidates = candidates_for(std::move(tests), criteria)};
  request.source_map = std::move(map);
  const Subset subset = answer_request(store, request).subset;
  // The stored source map may be of another commit, while an agent has the real checkout.
  const bool agent_may_differ =
      (criteria.has(Strategy::changed) || criteria.has(Strategy::recent) || criteria.has(Strategy::tags)) &&
      has_agent(store, suite, now());
  return {.suite = suite,
          .own_session = request.session.id,
          .subset = subset.id,
          .criteria = std::move(criteria),
          .state = subset.handed.empty() && !agent_may_differ ? JobState::empty : JobState::queued};
}

void require_agents(Store store, std::span<const TriggerJob> jobs) {
  for (const auto& job : jobs) {
    if (job.is_open() && job.leased_until < now() && !has_agent(store, job.suite, now()))
      throw NoAgent(
          "no agent is connected for the suite '{}': start `smart-tests agent`, name other suites in \"suiteIds\", or "
          "leave out \"wait\" and run the "
          "tests yourself",
          job.suite);
  }
}

JobStatus status_of(Store store, const TriggerJob& job) {
  const StoredSession stored = require_session(store, {.id = job.session()});
  const bool judged = job.state != JobState::running && has_reports(store, stored.id);
  SessionRecord record = record_of(store, stored, judged ? Outputs::of_failures : Outputs::omit);
  JobStatus status{.job = job,
                   .session = stored.session,
                   .subset = job.agent_session != 0 && !record.subsets.empty()
                                 ? record.subsets.front()
                                 : require_subset(store, job.subset).subset};
  if (!judged) return status;

  // The trigger's build has only this session of the suite, so the session is judged as a whole build.
  status.verdict = judge({.sessions = {&record, 1}, .extent = LedgerScope::build});
  status.cases = cases_of(record);
  const Verdict& verdict = status.verdict;
  // An agent may know of trouble that left no trace in the session.
  if (job.agent_session != 0 && job.state != JobState::passed) return status;
  status.job.state = verdict.passed() ? JobState::passed : JobState::failed;
  status.job.message = verdict.actionable() > 0 ? join(verdict.problem_texts(), "; ") : join(verdict.reasons(), "; ");
  // CI may record the results in several uploads.
  const bool more_may_come = job.agent_session == 0 && now() - stored.session.started_at <= k_day;
  if (!more_may_come || verdict.missing.empty() || verdict.actionable() > 0 || !verdict.problems.empty()) return status;
  status.job.state = JobState::running;
  status.job.message = "no result yet of " + counted(verdict.missing.size(), "selected test");
  return status;
}

}  // namespace

std::string suite_id(std::string_view suite) {
  return digest_of({"suite", suite}).substr(0, 12);
}

std::string case_id(std::string_view suite, const TestPath& test) {
  return digest_of({suite, test.text()}).substr(0, 16);
}

PublicId create_trigger(Store store, const TriggerRequest& request) {
  request.criteria.check();
  Trigger trigger{.created_at = now(), .commit = request.commit, .ref = request.ref, .base_url = request.base_url};
  while (trigger.id == 0 || find_trigger(store, trigger.id))
    trigger.id = static_cast<PublicId>(random_number() % k_largest_id);
  std::set<std::string> unknown_ids(request.suite_ids.begin(), request.suite_ids.end());
  unknown_ids.insert(request.case_ids.begin(), request.case_ids.end());
  for (const auto& suite : suite_names(store)) {
    auto tests = tests_of_branch(store, suite, branch_of(request.ref));
    auto criteria = tests.empty() ? std::nullopt : criteria_for(request, suite, tests, unknown_ids);
    if (criteria) trigger.jobs.push_back(select_job(store, trigger, suite, std::move(*criteria), std::move(tests)));
  }
  if (!unknown_ids.empty())
    throw Error("there is no suite or case '{}': see /api/v1/suites and /api/v1/cases", *unknown_ids.begin());
  if (trigger.jobs.empty()) throw Error("0 tests selected: this workspace knows no tests yet, so record a run first");
  for (const auto& job : trigger.jobs) {
    if (!request.base_url.empty() && job.is_open() && !has_agent(store, job.suite, now()))
      throw NoAgent(R"("baseUrl" needs an agent, and none is connected for the suite '{}')", job.suite);
  }
  if (request.wait) require_agents(store, trigger.jobs);
  save_trigger(store, trigger);
  return trigger.id;
}

bool has_trigger_finished(Store store, PublicId id) {
  const Trigger trigger = require_trigger(store, id);
  bool finished = true;
  for (const auto& job : trigger.jobs) {
    const bool run_by_ci =
        job.agent_session == 0 && has_reports(store, require_session(store, {.id = job.own_session}).id);
    if (!run_by_ci) require_agents(store, {&job, 1});
    finished &= !(run_by_ci ? status_of(store, job).job : job).is_open();
  }
  return finished;
}

TriggerStatus trigger_status(Store store, PublicId id) {
  using enum JobState;
  TriggerStatus status{.trigger = require_trigger(store, id)};
  std::vector<JobState> states;
  states.reserve(status.trigger.jobs.size());
  for (const auto& job : status.trigger.jobs)
    states.push_back(status.jobs.emplace_back(status_of(store, job)).job.state);
  // The trigger's state is the first of these that any job has.
  constexpr std::array k_order{running, queued, failed, error, passed, empty};
  status.state = *std::ranges::find_first_of(k_order, states);
  for (auto& job : status.jobs) job.subset.plan = std::make_shared<Plan>(with_reasons(store, *job.subset.plan));
  return status;
}

}  // namespace smart_tests
