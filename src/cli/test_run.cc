#include "cli/test_run.h"

#include <algorithm>
#include <map>
#include <utility>

#include "base/error.h"
#include "base/sorted.h"
#include "base/text.h"
#include "cli/report_loader.h"
#include "cli/report_tally.h"
#include "domain/file_names.h"
#include "drivers/verdict.h"
#include "system/attached_process.h"
#include "system/console.h"
#include "system/environment.h"
#include "system/files.h"
#include "system/line_files.h"

namespace smart_tests {
namespace {

class Attempts {
 public:
  Attempts(Context& context, const TestRun& run)
      : context_(context), run_(run), loader_(context, run.job.profile, run.session) {}

  Verdict attempt(const std::vector<TestPath>& tests, bool may_retry = false) {
    std::vector<TestPath> others;
    std::ranges::set_difference(run_.candidates, tests, std::back_inserter(others));
    std::vector<CallOutcome> outcomes;
    for (const auto& call : run_.driver.calls(run_.job, {.tests = tests, .others = others})) {
      if (Supervisor::signal_received() == 0) outcomes.push_back(make(call));
    }
    Verdict verdict = judge(tests, outcomes, run_.driver.failure_code);
    if (verdict.exit_code != 0) excuse_quarantined(outcomes, verdict);
    record(std::move(outcomes), may_retry && verdict.exit_code != 0 && verdict.only_tests_failed);
    return verdict;
  }

  [[nodiscard]] bool lost_a_report() const { return lost_a_report_; }

 private:
  std::map<std::string, Instant> reports_now(const Call& call) {
    std::map<std::string, Instant> times;
    for (const auto& file : loader_.find(call.reports, ReportLoader::Absence::expected)) {
      if (is_file(file.path)) times[file.path] = changed_at(file.path);
    }
    return times;
  }

  static int execute(const Call& call) {
    if (call.echo == nullptr) return Supervisor::run(call.command, call.variables);
    LineWriter log(call.reports.front());
    const int exit_code = Supervisor::run(call.command, call.variables, [&](std::string_view line) {
      log.write(before_first(line, "\n"));
      print(call.echo(line));
    });
    log.commit();
    return exit_code;
  }

  // Runners leave their old reports in place.
  CallOutcome make(const Call& call) {
    auto before = reports_now(call);
    CallOutcome outcome{.exit_code = execute(call)};
    clock_ = std::max(clock_ + 1, now());
    for (const auto& [file, time] : reports_now(call)) {
      if (before[file] == time) continue;
      Report& report = outcome.reports.emplace_back(loader_.load(file, {.interrupted = outcome.exit_code != 0}));
      report.time = clock_;
      if (file.starts_with(run_.job.scratch.path())) report.name = base_name(file);
    }
    return outcome;
  }

  // Only if nothing else went wrong, and the runner did not stop early. If the store cannot say, every failure stands.
  void excuse_quarantined(std::span<const CallOutcome> outcomes, Verdict& verdict) {
    std::vector<Mark> marks;
    try {
      if (run_.session.id != 0) marks = context_.service().marks();
    } catch (const StoreError& error) {
      warn(fmt::format("the quarantine is not known: {}", error.what()));
    }
    const Quarantine quarantine(marks, run_.suite);
    std::vector<std::uint64_t> excused;
    for (const auto& outcome : outcomes) {
      for (const auto& report : outcome.reports) {
        for (const auto& result : report.cases) {
          if (result.status != Status::failed || !quarantine.covers(result.path)) continue;
          warn(fmt::format("{} failed, and is in quarantine", runner_spelling(result.path)));
          excused.push_back(result.id());
        }
      }
    }
    sort_unique(excused);
    std::erase_if(verdict.failed_cases, [&](std::uint64_t id) { return sorted_contains(excused, id); });
    if (excused.empty() || !verdict.failed_cases.empty() || !verdict.only_tests_failed) return;
    const auto later = std::ranges::find_if(run_.job.command, [&](const std::string& word) {
      return contains(run_.driver.later_goals, after_last(word, ":"));
    });
    if (later != run_.job.command.end()) {
      warn(fmt::format("the runner did not finish `{}`, so the failure stands", *later));
    } else if (!std::ranges::all_of(verdict.missing, &TestPath::may_be_helper)) {
      warn("the runner did not get to every test, so the failure stands");
    } else {
      verdict.exit_code = 0;
    }
  }

  // The tests have run, so trouble with the store must not change their verdict.
  void record(std::vector<CallOutcome> outcomes, bool retry_follows) {
    const Profile& profile = run_.job.profile;
    Upload upload{
        .session = run_.session, .runner = profile.name, .depth = profile.depth, .retry_follows = retry_follows};
    ReportTally tally;
    for (auto& outcome : outcomes) {
      for (auto& report : outcome.reports)
        tally.add(upload.reports.emplace_back(std::move(report)), profile, loader_.candidates());
    }
    for (const auto& error : tally.errors) complain(error);
    lost_a_report_ |= !tally.errors.empty();
    if (run_.session.id == 0 || upload.reports.empty()) return;
    try {
      context_.audit([&] { return event_requests(upload, now()); });
      context_.service().record_tests(std::move(upload));
      tally.tell(context_.recorded(), run_.suite);
    } catch (const StoreError& error) {
      warn(fmt::format("the results are not recorded: {}", error.what()));
    }
  }

  Context& context_;
  const TestRun& run_;
  ReportLoader loader_;
  Instant clock_ = 0;
  bool lost_a_report_ = false;
};

// For a runner that claims success.
int check_reports(const Verdict& verdict, const TestRun& run) {
  std::vector<TestPath> lost;
  std::ranges::set_intersection(verdict.missing, run.known, std::back_inserter(lost));
  if (!verdict.reported) {
    complain("the runner claims success, but reports no test");
    return 1;
  }
  if (lost.empty()) return 0;
  const bool excused = run.driver.has_own_filters != nullptr && run.driver.has_own_filters(run.job);
  (excused ? warn : complain)(
      fmt::format("the runner claims success, but its report lacks {} that it was given and has run before, such as {}",
                  counted(lost.size(), "test"), lost.front().display()));
  return excused ? 0 : 1;
}

int run_with_retries(Attempts& attempts, const TestRun& run) {
  std::vector<TestPath> tests = run.tests;
  Verdict verdict = attempts.attempt(tests, run.retries > 0);
  const Verdict first = verdict;
  std::vector<std::uint64_t> unresolved;  // Cases that have failed, and not passed since.
  for (std::int64_t retry = 1; retry <= run.retries && verdict.exit_code != 0 && Supervisor::signal_received() == 0;
       ++retry) {
    if (!verdict.only_tests_failed) {
      say("Not retrying: the runner failed for more than failed tests, as when something does not compile or load");
      break;
    }
    append(unresolved, verdict.failed_cases);
    tests = tests_to_retry(tests, verdict, run.driver.retry_depth);
    const std::size_t others = tests.size() - verdict.failed.size();
    say(fmt::format("Retry {} of {}: {}{}", retry, run.retries, counted(verdict.failed.size(), "failed test"),
                    others == 0 ? "" : fmt::format(", and {} that a failure may have affected", others)));
    verdict = attempts.attempt(tests, retry < run.retries);
    std::erase_if(unresolved, [&](std::uint64_t id) { return sorted_contains(verdict.passed_cases, id); });
  }
  if (verdict.exit_code != 0) return verdict.exit_code;
  if (!unresolved.empty()) {
    complain(fmt::format("{} failed, and was then skipped or left out, so the failure stands",
                         counted(unresolved.size(), "case")));
    return first.exit_code;
  }
  std::vector<TestPath> flaked;
  std::ranges::set_difference(first.failed, verdict.failed, std::back_inserter(flaked));
  if (first.exit_code != 0 && !flaked.empty())
    warn(
        fmt::format("{} passed only on a retry, such as {}", counted(flaked.size(), "test"), flaked.front().display()));
  if (Supervisor::signal_received() != 0) return 128 + Supervisor::signal_received();
  return attempts.lost_a_report() ? 1 : check_reports(verdict, run);
}

int run_repeatedly(Attempts& attempts, const TestRun& run) {
  int exit_code = 0;
  std::int64_t done = 0;
  std::map<TestPath, int> failures;
  while (done < run.repeats && Supervisor::signal_received() == 0) {
    say(fmt::format("Run {} of {}", ++done, run.repeats));
    const Verdict verdict = attempts.attempt(run.tests);
    for (const auto& test : verdict.failed) ++failures[test];
    const int code = verdict.exit_code != 0 ? verdict.exit_code : check_reports(verdict, run);
    if (exit_code == 0) exit_code = code;
  }
  for (const auto& [test, count] : failures)
    say(fmt::format("{} failed in {} of {}", runner_spelling(test), count, counted(done, "run")));
  if (exit_code == 0 && Supervisor::signal_received() != 0) return 128 + Supervisor::signal_received();
  if (exit_code == 0 && attempts.lost_a_report()) return 1;
  if (exit_code == 0 && failures.empty()) say(fmt::format("No test failed in {}", counted(done, "run")));
  return exit_code;
}

}  // namespace

int run_and_record(Context& context, const TestRun& run) {
  const Supervisor supervisor(run.driver.stop_signal);
  Attempts attempts(context, run);
  return run.repeats > 1 ? run_repeatedly(attempts, run) : run_with_retries(attempts, run);
}

}  // namespace smart_tests
