#include "verdict/endings.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/error.h"
#include "base/sorted.h"
#include "verdict/quarantine.h"

namespace smart_tests {
namespace {

constexpr int k_signal_base = 128;
constexpr int k_last_signal = 64;

class EndingCheck {
 public:
  EndingCheck(const Workers& workers, std::size_t batch, std::vector<Problem>& problems)
      : workers_(workers),
        batch_index_(batch),
        batch_(workers.batches()[batch]),
        record_(workers.session_of(workers.all()[batch_.worker])),
        problems_(problems) {}

  void check_reports() {
    for (const Report* report : batch_.reports) {
      if (!report->error.empty() && !is_read_later(*report))
        add(Problem::Kind::loss, fmt::format("has a report that could not be read: {}", report->error));
    }
    const auto stopped = std::ranges::find_if(
        batch_.reports, [](const Report* report) { return !report->origin.stopped_early.empty(); });
    if (stopped != batch_.reports.end() && !lists_every_case() && !is_resumed(**stopped))
      add(Problem::Kind::loss, "stopped early: " + (*stopped)->origin.stopped_early);
  }

  void check_exit_codes() {
    std::map<std::int64_t, Batch> calls;
    for (const Report* report : batch_.reports) {
      if (const auto& ending = report->origin.ending; ending && ending->exit_code != 0)
        calls[ending->call].reports.push_back(report);
    }
    for (const auto& [number, call] : calls) {
      if (!is_fully_retried()) check_exit_code(call, call.origin().ending.value_or(RunnerExit()));
    }
  }

 private:
  void check_exit_code(const Batch& call, const RunnerExit& ending) {
    const int signal = ending.exit_code - k_signal_base;
    if (ending.exit_code >= k_first_shell_code && signal <= k_last_signal) {
      add(Problem::Kind::loss, signal > 0 ? fmt::format("had its runner killed by signal {}", signal)
                                          : fmt::format("could not start its runner (exit code {})", ending.exit_code));
    } else if (!call.has_failure()) {
      add(Problem::Kind::error,
          fmt::format("had its runner exit with {}, and no failed test explains that", ending.exit_code));
    } else if (!ending.doubt.empty() && are_all_failures_excused(call)) {
      add(Problem::Kind::error,
          fmt::format("had its runner exit with {}, and a quarantine cannot excuse that, since {}", ending.exit_code,
                      ending.doubt));
    }
  }

  static bool are_all_failures_excused(const Batch& call) {
    return std::ranges::all_of(call.reports, [](const Report* report) {
      return std::ranges::all_of(report->cases, [&](const CaseResult& result) {
        return result.status != Status::failed || is_excused(result, *report);
      });
    });
  }

  // A broken report no longer counts if a readable one of the same name was recorded too. That may be the same file,
  // read again once it was complete.
  [[nodiscard]] bool is_read_later(const Report& broken) const {
    return std::ranges::any_of(record_.reports, [&](const Report& sound) {
      return sound.error.empty() && sound.name == broken.name && sound.origin.job == broken.origin.job &&
             sound.origin.upload >= broken.origin.upload && !broken.origin.ending;
    });
  }

  // Whether the runner was handed only single cases. If so, an early stop needs no problem of its own: each case that
  // it kept from running is reported as missing, and a stop at the last case has lost nothing.
  [[nodiscard]] bool lists_every_case() const {
    return was_handed_tests() && std::ranges::all_of(record_.subsets, [](const Subset& subset) {
             return std::ranges::all_of(subset.handed,
                                        [&](Rank rank) { return subset.plan->tests[rank].path.is_single_case(); });
           });
  }

  [[nodiscard]] bool was_handed_tests() const {
    return std::ranges::any_of(record_.subsets, [](const Subset& subset) { return !subset.handed.empty(); });
  }

  // Whether a retry ran all these tests again. How that retry ended is checked separately.
  [[nodiscard]] bool has_retry_of(const std::vector<CaseId>& tests) const {
    const auto& ending = batch_.origin().ending;
    if (tests.empty() || (ending && ending->repeat)) return false;
    return std::ranges::any_of(workers_.retries_of(batch_index_), [&](std::size_t retry) {
      return std::ranges::includes(workers_.batches()[retry].tests_run(), tests);
    });
  }

  [[nodiscard]] bool is_fully_retried() const { return has_retry_of(batch_.tests_run()); }

  // Whether the cases with these stable parts ran in the same job, in a retry, or in another shard. Another leg of a
  // matrix does not count. It is recognised by having tests in common with this batch.
  [[nodiscard]] bool have_run_elsewhere(const std::vector<std::string>& stable_parts) const {
    std::set<std::string> due(stable_parts.begin(), stable_parts.end());
    const auto own = batch_.tests_run();
    const auto retries = workers_.retries_of(batch_index_);
    for (std::size_t n = 0; n < workers_.batches().size() && !due.empty(); ++n) {
      const Batch& other = workers_.batches()[n];
      const auto is_own = [&](CaseId id) { return sorted_contains(own, id); };
      if (other.worker != batch_.worker && !contains(retries, n) && std::ranges::any_of(other.tests_run(), is_own))
        continue;
      for (const Report* report : other.reports) {
        for (const auto& result : report->cases) {
          if (result.status != Status::skipped || (result.cause == Cause::test && n != batch_index_))
            due.erase(result.path.stable_part());
        }
      }
    }
    return due.empty();
  }

  // Whether the tests that an early stop cut off were run later. `run` retries whole files: the files with a failure,
  // and the files that the stop left unfinished or did not start.
  [[nodiscard]] bool is_resumed(const Report& stopped) const {
    // An inferred stop matters only if its failure is excused or retried. Otherwise that failure fails the run anyway.
    if (!stopped.origin.lacks.empty()) {
      return (!are_all_failures_excused(batch_) && workers_.retries_of(batch_index_).empty()) ||
             have_run_elsewhere(stopped.origin.lacks);
    }
    if (!batch_.origin().ending || !was_handed_tests()) return is_fully_retried();
    std::vector<CaseId> failed;
    for (const Report* report : batch_.reports) {
      for (const auto& result : report->cases) {
        if (result.status == Status::failed) failed.push_back(result.id());
      }
    }
    sort_unique(failed);
    return has_retry_of(failed) || is_fully_retried();
  }

  void add(Problem::Kind kind, const std::string& what) {
    const Session& session = record_.session;
    const std::string who = session.id == 0 ? "this run" : fmt::format("session {} of {}", session.id, session.suite);
    problems_.push_back({.kind = kind, .text = fmt::format("{} {}", who, what)});
  }

  const Workers& workers_;
  std::size_t batch_index_;
  const Batch& batch_;
  const SessionRecord& record_;
  std::vector<Problem>& problems_;
};

}  // namespace

std::vector<Problem> ending_problems(const Workers& workers) {
  std::vector<Problem> problems;
  for (const auto& worker : workers.all()) {
    // If CI ran the job again, only the later attempt is checked.
    if (worker.rerun) continue;
    std::vector<Problem> own;
    for (const std::size_t batch : worker.batches) {
      EndingCheck check(workers, batch, own);
      check.check_reports();
      check.check_exit_codes();
    }
    if (!own.empty() && !workers.is_repeated_whole(&worker - workers.all().data())) append(problems, own);
  }
  return problems;
}

}  // namespace smart_tests
