#include "execute/attempt.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

#include "base/error.h"
#include "base/sorted.h"
#include "base/text.h"
#include "base/unicode.h"
#include "domain/file_names.h"
#include "domain/granularity.h"
#include "execute/isolation.h"
#include "reports/json_fields.h"
#include "reports/report_values.h"
#include "runners/command_lines.h"
#include "runners/file_parts.h"
#include "select/likeliest_first.h"
#include "system/attached_process.h"
#include "system/console.h"
#include "system/environment.h"
#include "system/files.h"
#include "system/line_files.h"
#include "verdict/attendance.h"

namespace smart_tests {
namespace {

std::vector<TestPath> without(Tests tests, Tests others) {
  std::vector<TestPath> rest;
  std::ranges::set_difference(tests, others, std::back_inserter(rest));
  return rest;
}

// Counts the failed cases that the quarantine excuses or, if `excused` is false, those that it does not.
std::size_t count_failures(std::span<const Report> reports, bool excused) {
  std::size_t count = 0;
  for (const auto& report : reports) {
    count += std::ranges::count_if(report.cases, [&](const CaseResult& result) {
      return result.status == Status::failed && is_excused(result, report) == excused;
    });
  }
  return count;
}

// A test that was running when the job was cancelled counts as skipped, not failed. Such a test has no duration.
void pardon_interrupted_tests(Report& report) {
  for (auto& result : report.cases) {
    if (result.status != Status::failed || result.duration) continue;
    if (!result.path.is_single_case() && !result.errors.contains("signal: ") &&
        !result.errors.starts_with(k_was_running))
      continue;
    result.status = Status::skipped;
    result.cause = Cause::stop;
  }
}

int execute(const Call& call) {
  if (!call.folder.empty()) {
    give_task(call.folder, call.task);
    return Supervisor::run(call.command, with(call.variables, call_variables(call.folder)));
  }
  if (call.echo == nullptr) return Supervisor::run(call.command, call.variables);
  LineWriter log(call.reports.front());
  const int exit_code = Supervisor::run(call.command, call.variables, [&](std::string_view line) {
    log.write(before_first(line, "\n"));
    print(call.echo(line));
  });
  log.commit();
  return exit_code;
}

using ReportTimes = std::map<std::string, Instant>;

void recover_report(const Call& call, const ReportTimes& before, ReportTimes& after) {
  const std::string& log = call.reports.front();
  after.erase(log);
  const bool has_report = after != before;
  const std::string output = has_report ? clipped_file(log) : valid_utf8(read_bytes(open_for_reading(log).get(), log));
  const std::string report = call.recover(output, has_report);
  if (report.empty()) return;
  write_file(log, report);
  after[log] = changed_at(log);
}

// Copies the reasons for failures from the runner's output into its report. An older CTest says only in its output that
// a test has crashed or timed out, and its report holds only what the test printed.
void add_reasons_from_output(const Call& call, Report& report) {
  const auto lacks_reason = [](const CaseResult& result) {
    return result.status == Status::failed && result.errors == result.output;
  };
  if (call.recover == nullptr || std::ranges::none_of(report.cases, lacks_reason)) return;
  const std::string& log = call.reports.front();
  const Json printed = parse_json(call.recover(valid_utf8(read_bytes(open_for_reading(log).get(), log)), false));
  std::map<std::string, std::string> reasons;
  for (const auto& test : list_in(printed, "testCases")) reasons[text_in(test, "testPath")] = text_in(test, "stderr");
  for (auto& result : report.cases | std::views::filter(lacks_reason)) {
    // The rest of the line may quote the test's settings, in which no secret has been masked.
    const auto reason = before_first(before_first(reasons[result.path.text()], "\n"), "  ");
    if (!reason.empty()) result.errors = fmt::format("{}\n{}", reason, result.errors);
  }
}

class Attempt {
 public:
  Attempt(const TestRun& run, ReportLoader& loader, std::int64_t upload)
      : run_(run), loader_(loader), origin_{.job = run.ci_job, .upload = upload, .batch = run.batch} {
    origin_.is_traced = !run.job.trace_root.empty();
    origin_.is_slowed = origin_.is_traced && run.is_tracing_costly;
  }

  std::vector<Report> make(Tests tests) {
    // A retry gets a new runner, so that nothing is left of the failure.
    if (run_.job.waiting && run_.job.waiting->has_had_a_task() && (tests.empty() || run_.job.must_execute))
      end_runner();
    if (!tests.empty() || reports_.empty()) run_all(tests);
    for (auto& report : reports_) {
      report.origin.elapsed = stopwatch() - run_.started_at;
      report.digest = content_digest(report);
    }
    return std::move(reports_);
  }

 private:
  // What a runner that has stayed does at its end may fail too.
  void end_runner() {
    Call call = run_.driver.calls(run_.job, {}).front();
    call.task.clear();
    append(reports_, make_call(call, false));
  }

  void run_all(Tests tests) {
    const Driver& driver = run_.driver;
    const auto dependencies = run_.subset ? run_.subset->plan->dependencies : std::span<const Dependency>();
    const auto apart = tests_to_set_apart(driver, run_.job, tests, dependencies);
    const auto rest = without(tests, apart);
    if (!apart.empty()) {
      say(fmt::format("Running {} with a quarantine apart from the others", counted(apart.size(), "test")));
      run_apart(apart);
    }
    const bool goes_on = !apart.empty() && driver.goes_on != nullptr && driver.goes_on(run_.job);
    if (goes_on && count_failures(reports_, false) > 0) {
      say("The build does not go on, since a test outside quarantine has failed");
    } else if (apart.empty() || !rest.empty() || goes_on) {
      run_in_parts(rest);
    }
    add_filtered_tests(tests);
    add_choice_of_no_tests();
  }

  // Runs quarantined tests apart from the others. One of them may end the runner, as a Go test does when it panics, so
  // the runner is called again for the tests that it did not reach.
  void run_apart(std::vector<TestPath> tests) {
    for (std::size_t before = 0; !tests.empty() && tests.size() != before;) {
      before = tests.size();
      const auto first = static_cast<std::ptrdiff_t>(reports_.size());
      run_tests(tests, true);
      std::set<TestPath> heard;
      bool has_stopped = false;
      for (const auto& report : reports_ | std::views::drop(first)) {
        has_stopped |= !report.origin.stopped_early.empty();
        for (const auto& result : report.cases) {
          if (const TestPath* test = candidate_of(tests, result.path)) heard.insert(*test);
        }
      }
      std::erase_if(tests, [&](const TestPath& test) { return !has_stopped || heard.contains(test); });
    }
  }

  void run_tests(Tests tests, bool is_quarantine) {
    const auto others = without(run_.candidates, tests);
    const auto order =
        run_.job.fails_fast && run_.subset ? likeliest_first(*run_.subset->plan, tests) : std::vector<TestPath>();
    for (const auto& call : run_.driver.calls(
             run_.job, {.tests = tests, .others = others, .is_quarantine = is_quarantine, .order = order})) {
      if (has_failed_fast()) {
        reports_.back().origin.stopped_early = "it stops at a failure, as --fail-fast says";
      } else if (Supervisor::signal_received() == 0 || run_.job.waiting) {
        std::ranges::move(make_call(call, is_quarantine), std::back_inserter(reports_));
      }
    }
  }

  [[nodiscard]] bool has_failed_fast() const { return run_.job.fails_fast && count_failures(reports_, false) > 0; }

  // Under --fail-fast, a runner that cannot be given an order gets the likeliest tests in a call before the others.
  void run_in_parts(Tests tests) {
    const bool may_divide = run_.job.fails_fast && run_.subset && run_.driver.can_run_in_parts != nullptr &&
                            run_.driver.can_run_in_parts(run_.job);
    const auto first = may_divide ? likeliest_part(*run_.subset->plan, tests) : std::vector<TestPath>();
    if (!first.empty()) run_tests(first, false);
    run_tests(without(tests, first), false);
  }

  ReportTimes reports_now(const Call& call) {
    ReportTimes times;
    for (const auto& file : loader_.find(call.reports, ReportLoader::Absence::expected)) {
      if (is_file(file.path)) times[file.path] = changed_at(file.path);
    }
    return times;
  }

  // Takes the reports that a waiting runner has already written out of `before`.
  RunnerExit call_runner(const Call& call, ReportTimes& before) {
    auto& waiting = run_.job.waiting;
    const std::string task = Supervisor::signal_received() == 0 ? call.task : "";
    if (!waiting && call.may_stay) {
      give_task(call.folder, task);
      run_.job.start(call);
    }
    if (waiting) std::erase_if(before, [&](const auto& report) { return report.second >= waiting->started_at(); });
    const Micros start = stopwatch() - (waiting ? waiting->elapsed() : 0);
    const int exit_code = waiting ? waiting->perform(task, call.may_stay && !task.empty()) : execute(call);
    if (waiting && waiting->has_ended()) waiting.reset();
    return {.call = ++calls_, .exit_code = exit_code, .repeat = run_.repeats > 1, .elapsed = stopwatch() - start};
  }

  std::vector<Report> make_call(const Call& call, bool is_quarantine) {
    // Runners leave their old reports in place, so the files' times are noted to tell which reports are new.
    auto before = reports_now(call);
    RunnerExit ending = call_runner(call, before);
    if (run_.driver.after_call != nullptr) run_.driver.after_call(run_.job);
    std::vector<Report> reports;
    auto after = reports_now(call);
    if (call.recover != nullptr) recover_report(call, before, after);
    for (const auto& [file, time] : after) {
      auto loaded = before[file] == time ? std::nullopt : loader_.load(file, {.interrupted = true}, origin_);
      if (!loaded) continue;
      Report& report = reports.emplace_back(std::move(*loaded));
      if (file.starts_with(run_.job.scratch.path())) report.name = base_name(file);
      add_reasons_from_output(call, report);
      if (Supervisor::signal_received() != 0) pardon_interrupted_tests(report);
      run_.job.quarantine.apply_to(report);
    }
    if (reports.empty()) reports.push_back(own_report());
    keep_to_parts(run_.job.parts, reports);
    if (ending.exit_code != 0 && count_failures(reports, true) > 0 && count_failures(reports, false) == 0)
      ending.doubt = doubt_about(run_.driver, run_.job, ending.exit_code, is_quarantine);
    if (const int signal = Supervisor::signal_received(); signal != 0) {
      reports.front().origin.stopped_early = "it was told to by a signal";
      // Some runners exit with 1 both after a signal and for failed tests, so the shell's code for the signal is used.
      if (ending.exit_code == 1) ending.exit_code = 128 + signal;
    }
    for (auto& report : reports) {
      report.time = origin_.upload;
      report.origin.ending = ending;
    }
    return reports;
  }

  [[nodiscard]] Report own_report() const {
    Report report{.runner = run_.job.profile.name, .time = origin_.upload, .origin = origin_};
    report.origin.ending = {.call = calls_, .repeat = run_.repeats > 1};
    return report;
  }

  // Adds a skipped result for each class that the build's own filter, such as one by tag, left out of the reports. If
  // the build has ended well, it left them out on purpose, so they must not count as missing.
  void add_filtered_tests(Tests tests) {
    const auto ended_well = [](const Report& report) {
      return report.origin.ending.value_or(RunnerExit()).exit_code == 0;
    };
    const auto has_cases = [](const Report& report) { return !report.cases.empty(); };
    if (run_.driver.has_own_filters == nullptr || !run_.subset || Supervisor::signal_received() != 0 ||
        !std::ranges::all_of(reports_, ended_well) || std::ranges::none_of(reports_, has_cases) ||
        count_failures(reports_, false) > 0)
      return;
    std::vector<const TestPath*> known;
    for (const auto& test : run_.subset->plan->tests) {
      if (test.has_results && sorted_contains(tests, test.path)) known.push_back(&test.path);
    }
    std::vector<const Report*> reports;
    std::ranges::transform(reports_, std::back_inserter(reports), [](const Report& report) { return &report; });
    const auto absent = absent_among(known, reports, [&] { return PathIndex(tests); });
    if (absent.empty() || !run_.driver.has_own_filters(run_.job)) return;
    ++calls_;
    Report& report = reports_.emplace_back(own_report());
    for (const std::size_t n : absent)
      report.cases.push_back(
          {.path = *known[n], .status = Status::skipped, .errors = "The build's own filter left it out"});
  }

  // Adds a passing case if the runner has found no tests to run and allows that. Without the case the suite would be
  // incomplete, as any suite is that has no results or only skips.
  void add_choice_of_no_tests() {
    const auto is_empty_pass = [](const Report& report) {
      return report.cases.empty() && report.error.empty() && report.origin.ending.value_or(RunnerExit()).exit_code == 0;
    };
    if (!run_.job.has_chosen_no_tests || reports_.empty() || !std::ranges::all_of(reports_, is_empty_pass)) return;
    say("The runner has found no tests to run, and its options allow that");
    reports_.front().cases.push_back(
        {.path = TestPath().add("testsuite", "no tests to run"), .status = Status::passed, .cause = Cause::no_test});
  }

  const TestRun& run_;
  ReportLoader& loader_;
  Origin origin_;
  std::int64_t calls_ = 0;
  std::vector<Report> reports_;
};

}  // namespace

std::vector<Report> attempt_tests(const TestRun& run, ReportLoader& loader, Tests tests, std::int64_t upload) {
  return Attempt(run, loader, upload).make(tests);
}

}  // namespace smart_tests
