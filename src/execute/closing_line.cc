#include "execute/closing_line.h"

#include "base/text.h"
#include "system/environment.h"

namespace smart_tests {
namespace {

// One worker cannot know what the run as a whole has saved, and a run that broke off has not saved the rest of its
// time.
std::string saving_of(const TestRun& run, const Verdict& verdict, Micros elapsed) {
  if (!run.subset || run.subset->is_of_one_worker() || run.subset->handed.size() == run.candidates.size() ||
      run.repeats > 1 || !verdict.is_complete())
    return "";
  const Micros full_run = run.subset->plan->speed.full_run;
  if (full_run == 0)
    return run.expected_saving > 0 ? ", and saved an estimated " + format_duration(run.expected_saving) : "";
  if (!run.subset->plan->speed.is_untraced)
    return fmt::format(", where a full run with tracing took {}", format_duration(full_run));
  if (elapsed >= full_run) return fmt::format(", and saved nothing: a full run takes {}", format_duration(full_run));
  return fmt::format(", and saved {} of a full run's {}", format_duration(full_run - elapsed),
                     format_duration(full_run));
}

// Under --fail-fast it is no news that tests are left without a result.
std::vector<std::string> reasons_of(const TestRun& run, Verdict verdict) {
  if (!run.job.fails_fast || verdict.actionable() == 0 || verdict.missing.empty()) return verdict.reasons();
  const std::size_t unreached = std::exchange(verdict.missing, {}).size();
  auto reasons = verdict.reasons();
  reasons.push_back(fmt::format("--fail-fast stopped before {}", counted(unreached, "more test")));
  return reasons;
}

}  // namespace

std::string closing_line(const TestRun& run, const Verdict& verdict) {
  const auto reasons = reasons_of(run, verdict);
  const Micros elapsed = stopwatch() - run.started_at;
  return fmt::format("Verdict: {}{}{}. Took {}{}.{}", verdict_name(verdict.state()),
                     reasons.empty() ? "" : ", because ", join(reasons, "; "), format_duration(elapsed),
                     saving_of(run, verdict, elapsed), run.where_to_look.empty() ? "" : " More: " + run.where_to_look);
}

}  // namespace smart_tests
