#include "execute/attempts.h"

#include <algorithm>
#include <map>
#include <utility>

#include "base/error.h"
#include "base/sorted.h"
#include "base/text.h"
#include "domain/granularity.h"
#include "execute/attempt.h"
#include "execute/report_tally.h"
#include "execute/retry_choice.h"
#include "execute/tracing.h"
#include "runners/file_parts.h"
#include "system/attached_process.h"
#include "system/console.h"
#include "system/environment.h"

namespace smart_tests {
namespace {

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

void warn_of_failed_parts(const Report& report) {
  for (const auto& part : report.origin.parts) {
    const auto fails_there = [&](const CaseResult& result) {
      return result.status == Status::failed && result.path.is_single_case() && result.path.file() == part.file;
    };
    if (std::ranges::none_of(report.cases, fails_there)) continue;
    say(
        fmt::format("Note: only a part of {} ran here. If its cases depend on each other, put a comment with "
                    "`smart-tests: in order` in it.",
                    part.file));
  }
}

}  // namespace

bool is_check(const TestPath& test) {
  return test.depth() == 1 && test.name_of("testsuite") == k_after_the_tests;
}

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

Attempts::Attempts(Context& context, const TestRun& run)
    : context_(context), run_(run), record_{.session = {.suite = run.suite}}, whole_(record_) {}

void Attempts::begin_batch() {
  end();
  std::optional<SessionCandidates> candidates;
  if (run_.subset) {
    record_.subsets = {*run_.subset};
    auto handed = run_.subset->plan->paths(run_.subset->handed);
    sort_unique(handed);
    candidates.emplace(std::move(handed), true, [this] { return run_.candidates; });
  }
  loader_ = std::make_unique<ReportLoader>(context_, run_.job.profile, run_.session, run_.suite, std::move(candidates));
}

const SessionRecord& Attempts::end() {
  std::ranges::move(std::exchange(record_.reports, {}), std::back_inserter(whole_.reports));
  std::ranges::move(std::exchange(record_.subsets, {}), std::back_inserter(whole_.subsets));
  return whole_;
}

std::int64_t Attempts::next_upload() {
  return upload_ = std::max(upload_ + 1, now());
}

std::span<const Report> Attempts::make(Tests tests) {
  auto reports = attempt_tests(run_, *loader_, tests, next_upload());
  std::ranges::for_each(reports, warn_of_failed_parts);
  // A worker of a queue records its traces at its end.
  if (run_.batch == 0) record_traces_of(context_, run_, reports);
  return keep(std::move(reports));
}

void Attempts::fail(Tests tests, const std::string& reason) {
  Report report{.runner = run_.job.profile.name,
                .time = next_upload(),
                .origin = {.job = run_.ci_job,
                           .upload = upload_,
                           .ending = RunnerExit{.exit_code = 1},
                           .elapsed = stopwatch() - run_.started_at,
                           .batch = run_.batch}};
  // No quarantine excuses a failure with this cause.
  for (const auto& test : tests)
    report.cases.push_back({.path = test, .status = Status::failed, .cause = Cause::setup, .errors = reason});
  for (const auto& test : tests) warn(fmt::format("{} has failed. {}", runner_spelling(test), reason));
  keep_to_parts(run_.job.parts, {&report, 1});
  report.digest = content_digest(report);
  keep({std::move(report)});
}

std::span<const Report> Attempts::keep(std::vector<Report> reports) {
  unrecorded_ = std::move(reports);
  for (const auto& report : unrecorded_) {
    Report& kept = record_.reports.emplace_back(
        Report{.name = report.name, .runner = report.runner, .error = report.error, .origin = report.origin});
    kept.cases.reserve(report.cases.size());
    for (const auto& result : report.cases) {
      const bool needs_errors = is_check(result.path) || result.errors.starts_with(k_was_running);
      kept.cases.push_back({.path = result.path,
                            .status = result.status,
                            .cause = result.cause,
                            .quarantined = result.quarantined,
                            .variant = result.variant,
                            .errors = needs_errors ? result.errors : ""});
    }
    if (const int code = report.origin.ending.value_or(RunnerExit()).exit_code; code != 0) exit_code_ = code;
  }
  return std::span(record_.reports).last(unrecorded_.size());
}

void Attempts::record(bool retry_follows) {
  const Profile& profile = run_.job.profile;
  const bool is_clean_batch = run_.batch != 0 && std::ranges::none_of(unrecorded_, &Report::has_failure);
  // The queue gives an interrupted batch to another worker, and a record of the stop would spoil that one's pass.
  if (is_clean_batch && Supervisor::signal_received() != 0)
    record_.reports.resize(record_.reports.size() - std::exchange(unrecorded_, {}).size());
  const bool more_follows = run_.batch != 0 && has_always_exited_well();
  Upload upload{.session = run_.session,
                .runner = profile.name,
                .depth = profile.depth,
                .retry_follows = retry_follows || more_follows,
                .reports = std::exchange(unrecorded_, {})};
  ReportTally tally;
  for (const auto& report : upload.reports) tally.add(report, profile, loader_->candidates());
  if (run_.session.id == 0 || upload.reports.empty()) return;
  if (context_.settings().kept_output == KeptOutput::none) drop_output(upload.reports);
  try {
    context_.audit([&] { return event_requests(upload, now()); });
    context_.service().recording.record_tests(std::move(upload));
    if (!is_clean_batch || tally.counts.cases > 0) tally.tell(context_.recorded(), run_.suite);
  } catch (const StoreError& error) {
    warn(fmt::format("the results are not recorded: {}", error.what()));
  }
}

void Attempts::make_with_retries(std::vector<TestPath> tests) {
  const auto dependencies = run_.subset ? run_.subset->plan->dependencies : std::span<const Dependency>();
  FailureCounts failures;
  for (std::int64_t attempt = 1;; ++attempt) {
    const auto reports = make(tests);
    const std::int64_t number = run_.job.fails_fast ? failures.add(reports, tests) : attempt;
    const bool may_retry = number <= run_.retries && Supervisor::signal_received() == 0 && !verdict().passed();
    auto retry = may_retry
                     ? retry_after(reports, tests, dependencies, run_.driver.failure_code, run_.driver.retry_depth)
                     : std::nullopt;
    record(retry.has_value());
    if (may_retry && !retry)
      say("Not retrying: the runner failed for more than failed tests, as when something does not compile or load");
    if (!retry) return;
    run_.job.must_execute = true;
    if (!must_retry_all(run_, reports, tests)) tests = std::move(retry->tests);
    const std::size_t others = tests.size() - retry->failed;
    say(fmt::format("Retry {} of {}: {}{}", number, run_.retries, counted(retry->failed, "failed test"),
                    others == 0 ? "" : fmt::format(", and {} that a failure may have affected", others)));
  }
}

}  // namespace smart_tests
