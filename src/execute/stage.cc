#include "execute/stage.h"

#include <unistd.h>

#include <filesystem>
#include <set>

#include "base/sorted.h"
#include "base/text.h"
#include "domain/file_names.h"
#include "domain/granularity.h"
#include "execute/attempt.h"
#include "execute/run_setup.h"
#include "execute/subset_query.h"
#include "execute/tracing.h"
#include "select/dependencies.h"
#include "service/lookup.h"
#include "system/attached_process.h"
#include "system/environment.h"
#include "system/separate_process.h"

namespace smart_tests {
namespace {

constexpr const char* k_branch = "rehearsal";
constexpr Micros k_least_patience = 10 * k_second;

void set_variable(const std::string& name, const std::string& value) {
  setenv(name.c_str(), value.c_str(), 1);
}

// Points this process at the scratch copy and at the stage's store, and away from the user's.
void move_in(const Scenery& scenery, const std::string& store) {
  std::vector<std::string> variables;
  for (char** variable = environ; *variable != nullptr; ++variable) variables.emplace_back(*variable);
  for (const auto& variable : variables) {
    const std::string name(before_first(variable, "="));
    // In a Git hook, those of Git would lead a test's own calls of Git to the user's repository.
    if (name.starts_with("SMART_TESTS_") || name.starts_with("LAUNCHABLE_") ||
        contains(std::array{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "PYTHONDONTWRITEBYTECODE"}, name)) {
      unsetenv(name.c_str());
    } else {
      set_variable(name, scenery.checkout.redirected(environment(name.c_str())));
    }
  }
  set_variable("SMART_TESTS_HOME", scenery.home);
  set_variable("SMART_TESTS_DATABASE", fmt::format("{}/{}.sqlite3", scenery.home, store));
  std::filesystem::create_directories(scenery.home + "/tmp");
  set_variable("TMPDIR", scenery.home + "/tmp");
  // The copy has to come before an editable install. A virtual environment in the checkout must get no bytecode.
  auto roots = scenery.python_roots;
  if (const std::string own = environment("PYTHONPATH"); !own.empty()) roots.insert(roots.begin(), own);
  if (!roots.empty()) set_variable("PYTHONPATH", join(roots, ":"));
  set_variable("PYTHONPYCACHEPREFIX", scenery.home + "/bytecode");
  const std::string folder = normal_path(scenery.checkout.root() + "/" + scenery.folder);
  set_variable("PWD", folder);
  std::filesystem::current_path(folder);
}

// The members after this one read the variables, so the process has to move before they are made.
std::string entered(const Scenery& scenery, const std::string& store, const std::string& commit) {
  scenery.checkout.check_out(commit);
  move_in(scenery, store);
  return commit;
}

Settings without_traces(Settings settings) {
  settings.rules.traces = false;
  for (auto& [suite, rules] : settings.suites) rules.traces = false;
  return settings;
}

// A file that was broken in the full run too says nothing about this code.
bool shows_that_code_does_not_load(const CaseResult& result, const Plan& plan) {
  if (result.status != Status::failed || result.cause != Cause::no_test || result.path.file().empty()) return false;
  return std::ranges::none_of(plan.tests, [&](const RankedTest& test) {
    return test.failed_at != 0 && test.path.file() == result.path.file();
  });
}

bool has_ended_badly(const Report& report) {
  return report.origin.ending.value_or(RunnerExit()).exit_code != 0;
}

// A runner that has died may leave no other sign than the tests that it did not report.
bool is_complete(std::span<const Report> reports, Tests tests) {
  std::set<const TestPath*> heard;
  for (const auto& report : reports) {
    if (!report.origin.stopped_early.empty()) return false;
    for (const auto& result : report.cases) heard.insert(candidate_of(tests, result.path));
  }
  heard.erase(nullptr);
  return std::ranges::none_of(reports, has_ended_badly) || 10 * heard.size() >= 9 * tests.size();
}

Results results_of(std::span<const Report> reports, Tests tests, const Plan& plan) {
  Results results;
  for (const auto& report : reports) {
    for (const auto& result : report.cases) {
      if (shows_that_code_does_not_load(result, plan)) return {.has_loaded = false};
      const TestPath* test = candidate_of(tests, result.path);
      if (test != nullptr && result.status == Status::failed) results.failed.push_back(*test);
      if (test != nullptr && result.status == Status::passed) results.passed.push_back(*test);
    }
  }
  sort_unique(results.failed);
  sort_unique(results.passed);
  std::erase_if(results.passed, [&](const TestPath& test) { return sorted_contains(results.failed, test); });
  results.has_loaded =
      !results.passed.empty() || !results.failed.empty() || std::ranges::none_of(reports, has_ended_badly);
  return results;
}

}  // namespace

Stage::Stage(const Scenery& scenery, const std::string& store, const std::string& commit)
    : scenery_(scenery),
      commit_(entered(scenery, store, commit)),
      context_(scenery.arguments),
      untraced_context_(scenery.arguments) {
  context_.rehearse_with(scenery.settings);
  untraced_context_.rehearse_with(without_traces(scenery.settings));
}

bool Stage::build() const {
  const auto setup = scenery_.arguments.value("--setup");
  limit_time(scenery_.full_run == 0 ? 0 : (3 * scenery_.build) + (6 * k_least_patience));
  return !setup || Supervisor::run({"sh", "-c", scenery_.checkout.redirected(*setup)}, {}) == 0;
}

SessionName Stage::start_session(const std::string& commit) {
  const Build build{.name = new_uid(),
                    .branch = k_branch,
                    .repositories = {{.name = ".", .commit = commit, .branch = k_branch, .folder = ""}}};
  context_.service().recording.record_build(build);
  return context_.service().recording.record_session(
      {.session = {
           .suite = prepared_->run.suite, .change = {.description = "not read yet"}, .build = {.name = build.name}}});
}

bool Stage::list(bool is_for_a_full_run) {
  prepared_ = std::make_unique<PreparedRun>(context_, scratch_);
  auto& [settings, spelling, names, job, driver, run] = *prepared_;
  limit_time(scenery_.full_run == 0 ? 0 : scenery_.full_run + k_least_patience);
  run.session = start_session(commit_);
  run.started_at = stopwatch();
  job.may_leave_out = !is_for_a_full_run;
  job.must_execute = true;
  keep_notes_in_store(context_, run);
  if (is_for_a_full_run) allow_tracing(context_, run);
  listing_ = listing_of(driver, job, settings);
  limit_time(0);
  names.candidates = run.candidates = listing_.candidates;
  return !run.candidates.empty() && listing_.unloadable.empty() && driver.gets_results;
}

SessionRecord Stage::record_of(const SessionName& session) {
  SessionRecord found;
  context_.service().admin.export_sessions({.session = session.id, .details = false},
                                           [&](SessionRecord record) { found = std::move(record); });
  return found;
}

RankedChange Stage::rank(const std::string& commit, const std::string& base, bool with_traces) {
  limit_time(0);
  const Profile& profile = prepared_->job.profile;
  // A plan that could not meet a budget is not used again, so each ranking has all that the store has learned.
  SubsetRequest request{.session = start_session(commit),
                        .runner = profile.name,
                        .policy = {.goal = {.kind = Goal::Kind::target, .share = 1, .stated = true}},
                        .candidates = listing_.candidates,
                        .dependencies = listing_.dependencies,
                        .listed_by_runner = listing_.by_runner,
                        .since = base};
  if (listing_.tags) request.rules = {.tags = *listing_.tags, .tags_are_listed = true};
  const SessionName name = request.session;
  Session session;
  auto answer = obtain_subset(with_traces ? context_ : untraced_context_, profile, std::move(request), session);
  if (!answer || answer->subset.id == 0) throw Error("the tests cannot be ranked in the scratch store");
  return {.session = name, .subset = std::move(answer->subset), .change = record_of(name).session.change};
}

void Stage::use(const RankedChange& ranked) {
  prepared_->run.session = ranked.session;
  prepared_->run.subset = ranked.subset;
  prepared_->names.plan = ranked.subset.plan;
}

std::optional<CaseCounts> Stage::run_and_learn(const RankedChange& ranked) {
  use(ranked);
  limit_time(scenery_.full_run == 0 ? 0 : (3 * scenery_.full_run) + k_least_patience);
  run_and_record(context_, prepared_->run);
  const auto reports = record_of(ranked.session).reports;
  if (!is_complete(reports, listing_.candidates)) return std::nullopt;
  CaseCounts counts;
  for (const auto& report : reports) counts.add(report);
  return counts;
}

Results Stage::run(const RankedChange& ranked, Ranks ranks, bool fails_fast) {
  use(ranked);
  const Plan& plan = *ranked.subset.plan;
  sort_unique(ranks);
  ranks = with_prerequisites(plan, std::move(ranks));
  auto tests = plan.paths(ranks);
  sort_unique(tests);
  limit_time((4 * plan.expected_elapsed(ranks)) + std::max(k_least_patience, scenery_.full_run / 4));
  prepared_->job.fails_fast = fails_fast;
  ReportLoader loader(context_, prepared_->job.profile, ranked.session, prepared_->run.suite);
  const auto reports = attempt_tests(prepared_->run, loader, tests, ++attempts_);
  limit_time(0);
  return results_of(reports, tests, plan);
}

}  // namespace smart_tests
