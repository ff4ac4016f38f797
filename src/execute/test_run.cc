#include "execute/test_run.h"

#include <map>

#include "base/sorted.h"
#include "base/text.h"
#include "execute/attempts.h"
#include "execute/closing_line.h"
#include "system/attached_process.h"
#include "system/console.h"

namespace smart_tests {
namespace {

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
  attempts.begin_batch();
  if (run.repeats > 1) {
    run_repeatedly(attempts, run, tests);
  } else {
    attempts.make_with_retries(std::move(tests));
  }
  return conclude_run(run, attempts, attempts.verdict());
}

int conclude_run(const TestRun& run, const Attempts& attempts, const Verdict& verdict) {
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
