#include "execute/test_run.h"

#include <algorithm>
#include <map>
#include <utility>

#include "base/error.h"
#include "base/sorted.h"
#include "base/text.h"
#include "domain/granularity.h"
#include "execute/attempt.h"
#include "execute/closing_line.h"
#include "execute/report_tally.h"
#include "execute/retry_choice.h"
#include "execute/tracing.h"
#include "system/attached_process.h"
#include "system/console.h"
#include "system/environment.h"
#include "verdict/verdict.h"

namespace smart_tests {
namespace {

bool is_check(const TestPath& test) {
  return test.depth() == 1 && test.name_of("testsuite") == k_after_the_tests;
}

// Makes and records the attempts of a run. It keeps its own ledger, so that it reaches the verdict that the store will
// give, even when there is no store.
class Attempts {
 public:
  Attempts(Context& context, const TestRun& run)
      : context_(context),
        run_(run),
        loader_(context, run.job.profile, run.session, run.suite),
        record_{.session = {.suite = run.suite}} {
    if (run.subset) record_.subsets.push_back(*run.subset);
  }

  // Makes one attempt and returns its reports, without the tests' output. They are valid until the next attempt.
  std::span<const Report> make(Tests tests) {
    upload_ = std::max(upload_ + 1, now());
    unrecorded_ = attempt_tests(run_, loader_, tests, upload_);
    record_traces_of(context_, run_, unrecorded_);
    for (const auto& report : unrecorded_) {
      Report& kept = record_.reports.emplace_back(
          Report{.name = report.name, .runner = report.runner, .error = report.error, .origin = report.origin});
      kept.cases.reserve(report.cases.size());
      for (const auto& result : report.cases) {
        kept.cases.push_back({.path = result.path,
                              .status = result.status,
                              .cause = result.cause,
                              .quarantined = result.quarantined,
                              .variant = result.variant,
                              .errors = is_check(result.path) ? result.errors : ""});
      }
      if (const int code = report.origin.ending.value_or(RunnerExit()).exit_code; code != 0) exit_code_ = code;
    }
    return std::span(record_.reports).last(unrecorded_.size());
  }

  // Records the last attempt. The tests have run, so trouble with the store must not change their verdict.
  void record(bool retry_follows) {
    const Profile& profile = run_.job.profile;
    Upload upload{.session = run_.session,
                  .runner = profile.name,
                  .depth = profile.depth,
                  .retry_follows = retry_follows,
                  .reports = std::exchange(unrecorded_, {})};
    ReportTally tally;
    for (const auto& report : upload.reports) tally.add(report, profile, loader_.candidates());
    if (run_.session.id == 0 || upload.reports.empty()) return;
    if (context_.settings().kept_output == KeptOutput::none) drop_output(upload.reports);
    try {
      context_.audit([&] { return event_requests(upload, now()); });
      context_.service().recording.record_tests(std::move(upload));
      tally.tell(context_.recorded(), run_.suite);
    } catch (const StoreError& error) {
      warn(fmt::format("the results are not recorded: {}", error.what()));
    }
  }

  [[nodiscard]] Verdict verdict() const { return judge({.sessions = {&record_, 1}}); }
  // The runner's last exit code other than 0, or else 1.
  [[nodiscard]] int bad_exit_code() const { return exit_code_ == 0 ? 1 : exit_code_; }
  [[nodiscard]] bool has_always_exited_well() const { return exit_code_ == 0; }

 private:
  Context& context_;
  const TestRun& run_;
  ReportLoader loader_;
  SessionRecord record_;
  std::vector<Report> unrecorded_;
  Instant upload_ = 0;
  int exit_code_ = 0;
};

// The tests that hold the failed cases, sorted. A case that none holds stands for itself.
std::vector<TestPath> failed_among(std::span<const Report> reports, Tests tests) {
  std::vector<TestPath> failed;
  for (const auto& report : reports) {
    for (const auto& result : report.cases) {
      if (result.status != Status::failed) continue;
      const TestPath* test = candidate_of(tests, result.path);
      failed.push_back(test != nullptr ? *test : result.path);
    }
  }
  sort_unique(failed);
  return failed;
}

// Under --fail-fast a retry also runs the cases that were not reached, and each of those has its own retries.
class FailureCounts {
 public:
  // Gives the number of the retry that these reports call for.
  std::int64_t add(std::span<const Report> reports, Tests tests) {
    // A case whose name changes with each run would be retried for ever, so its file has a limit too.
    constexpr std::int64_t k_most_cases_of_a_test = 10;
    std::int64_t number = 1;
    for (const auto& test : failed_among(reports, tests))
      number = std::max(number, 1 + (of_tests_[test]++ / k_most_cases_of_a_test));
    for (const auto& failed : failed_among(reports, {})) number = std::max(number, ++of_cases_[failed]);
    return number;
  }

 private:
  std::map<TestPath, std::int64_t> of_tests_;
  std::map<TestPath, std::int64_t> of_cases_;
};

// Whether a retry needs all tests of the attempt. A check that the runner makes at its end, such as of coverage, needs
// them, and may have failed too. And a file that has passing results may not have run to its end.
bool must_retry_all(const TestRun& run, std::span<const Report> reports, Tests tests) {
  const bool is_in_our_order = run.job.fails_fast && run.subset;
  const auto has_stopped = [](const Report& report) { return !report.origin.stopped_early.empty(); };
  return (run.driver.doubt != nullptr && tests.size() == run.candidates.size() && !run.driver.doubt(run.job).empty()) ||
         (run.driver.interleaves_files && !is_in_our_order && std::ranges::any_of(reports, has_stopped));
}

void run_with_retries(Attempts& attempts, const TestRun& run, std::vector<TestPath> tests) {
  const auto dependencies = run.subset ? run.subset->plan->dependencies : std::span<const Dependency>();
  FailureCounts failures;
  for (std::int64_t attempt = 1;; ++attempt) {
    const auto reports = attempts.make(tests);
    const std::int64_t number = run.job.fails_fast ? failures.add(reports, tests) : attempt;
    const bool may_retry = number <= run.retries && Supervisor::signal_received() == 0 && !attempts.verdict().passed();
    auto retry = may_retry ? retry_after(reports, tests, dependencies, run.driver.failure_code, run.driver.retry_depth)
                           : std::nullopt;
    attempts.record(retry.has_value());
    if (may_retry && !retry)
      say("Not retrying: the runner failed for more than failed tests, as when something does not compile or load");
    if (!retry) return;
    run.job.must_execute = true;
    if (!must_retry_all(run, reports, tests)) tests = std::move(retry->tests);
    const std::size_t others = tests.size() - retry->failed;
    say(fmt::format("Retry {} of {}: {}{}", number, run.retries, counted(retry->failed, "failed test"),
                    others == 0 ? "" : fmt::format(", and {} that a failure may have affected", others)));
  }
}

void run_repeatedly(Attempts& attempts, const TestRun& run, Tests tests) {
  run.job.must_execute = true;
  std::int64_t done = 0;
  std::map<TestPath, int> failures;
  while (done < run.repeats && Supervisor::signal_received() == 0) {
    say(fmt::format("Run {} of {}", ++done, run.repeats));
    for (const auto& test : failed_among(attempts.make(tests), tests)) ++failures[test];
    attempts.record(false);
    if (run.job.fails_fast && !attempts.verdict().passed()) break;
  }
  for (const auto& [test, count] : failures)
    say(fmt::format("{} failed in {} of {}", runner_spelling(test), count, counted(done, "run")));
  if (failures.empty()) say(fmt::format("No test failed in {}", counted(done, "run")));
}

void tell(const Verdict& verdict, const TestRun& run) {
  for (const auto& failure : verdict.failures) {
    if (is_check(failure.path)) {
      warn("the run has failed for another cause than its tests. " + failure.errors);
    } else if (failure.quarantined) {
      warn(fmt::format("{} failed, and is in quarantine", runner_spelling(failure.path)));
    } else if (run.job.quarantine.covers(failure.path) ||
               (!failure.path.is_single_case() && run.job.quarantine.touches(failure.path))) {
      warn(fmt::format("{} failed outside the body of a quarantined test, which is not excused",
                       runner_spelling(failure.path)));
    }
  }
  if (run.retries > 0 && !verdict.flakes.empty()) {
    warn(fmt::format("{} passed only on a retry, such as {}", counted(verdict.flakes.size(), "case"),
                     runner_spelling(verdict.flakes.front().path)));
  }
  for (const auto& note : verdict.notes) say("Note: " + note);
}

}  // namespace

int run_and_record(Context& context, const TestRun& run) {
  const Supervisor supervisor(run.driver.stop_signal);
  auto tests = run.subset ? run.subset->plan->paths(run.subset->handed) : std::vector<TestPath>();
  sort_unique(tests);
  Attempts attempts(context, run);
  if (run.repeats > 1) {
    run_repeatedly(attempts, run, tests);
  } else {
    run_with_retries(attempts, run, std::move(tests));
  }
  const Verdict verdict = attempts.verdict();
  const int signal = Supervisor::signal_received();
  if (!run.driver.gets_results && attempts.has_always_exited_well() && signal == 0) {
    say(
        fmt::format("The command has passed. No results are recorded, so `gate` will not pass; to record them, name "
                    "its `reports` under [run.{}] in smart-tests.toml",
                    run.job.profile.name));
    return 0;
  }
  tell(verdict, run);
  say(closing_line(run, verdict));
  if (signal != 0 && attempts.bad_exit_code() == 1) return 128 + signal;
  return verdict.passed() ? 0 : attempts.bad_exit_code();
}

}  // namespace smart_tests
