#include "execute/tracing.h"

#include <algorithm>
#include <filesystem>
#include <map>

#include "base/base64.h"
#include "base/sorted.h"
#include "base/text.h"
#include "checkout/traced_sources.h"
#include "domain/file_names.h"
#include "domain/granularity.h"
#include "domain/path_index.h"
#include "impact/trace_schedule.h"
#include "impact/traced_parts.h"
#include "runners/trace_log.h"
#include "system/console.h"
#include "system/environment.h"
#include "system/files.h"

namespace smart_tests {
namespace {

// The candidates that ran to their end. One that failed or was skipped might execute more another time.
PathIndex completed_tests(Tests candidates, std::span<const Report> reports) {
  PathIndex cut_short;
  std::vector<const TestPath*> heard;
  for (const auto& report : reports) {
    for (const auto& result : report.cases) {
      const TestPath* test = candidate_of(candidates, result.path);
      if (test == nullptr) continue;
      heard.push_back(test);
      const bool was_skipped =
          result.status == Status::skipped && (*test == result.path || result.cause != Cause::test);
      if (result.status == Status::failed || was_skipped) cut_short.add(*test);
    }
  }
  PathIndex completed;
  for (const TestPath* test : heard) {
    if (!cut_short.contains(*test)) completed.add(*test);
  }
  return completed;
}

RawTraces read_logs(const TestRun& run, std::span<const Report> reports) {
  SubsetContext& names = run.job.names;
  const PathIndex completed = completed_tests(run.candidates, reports);
  StringMap<std::string_view> by_name;
  for (const auto& [path, name] : names.as_given) by_name[name] = path;
  std::map<std::string, FilePart> parts;
  for (const auto& report : reports) {
    for (const auto& part : report.origin.parts) {
      auto& numbers = parts.try_emplace(part.file, part).first->second.numbers;
      append(numbers, part.numbers);
      sort_unique(numbers);
    }
  }
  const auto test_of = [&](const std::string& id) {
    const auto named = by_name.find(id);
    TestPath test = TestPath::if_known(named != by_name.end() ? named->second : id);
    if (test.empty() && is_absolute_path(id)) test = TestPath::of_file(names.spelling.stored(id));
    if (!completed.holds(test)) return TestPath();
    const auto own = parts.find(test.file());
    return own == parts.end() ? test : traced_part(own->second);
  };
  return read_trace_logs(expand_glob(run.job.scratch.path() + "/*/trace.*.jsonl"), names.spelling, test_of);
}

}  // namespace

void allow_tracing(Context& context, const TestRun& run) {
  if (run.driver.can_trace && run.session.id != 0 && !run.job.only_lists && context.workspace().in_git &&
      context.settings().rules_for(run.suite).traces)
    run.job.trace_root = std::filesystem::canonical(context.workspace().root);
}

void decide_on_tracing(Context& context, TestRun& run, const Session& session, const SubsetAnswer& answer) {
  const Subset& subset = answer.subset;
  const Plan& plan = *subset.plan;
  const PlanTotals totals = answer.totals();
  const bool is_full = totals.selected.tests == totals.all.tests || subset.policy.observation;
  if (run.job.trace_root.empty() || !is_full || subset.id == 0 || !context.settings().rules_for(run.suite).traces) {
    run.job.trace_root.clear();
    return;
  }
  const auto& latest = context.traces(run.session);
  const RunToTrace full{.code = session.build.code(),
                        .time = session.build.position,
                        .is_on_default_branch = session.change.base_branch.empty(),
                        .has_untraced_time = plan.speed.is_untraced,
                        .lot = 1 - plan.learning.lot};
  if (!should_trace(full, latest)) run.job.trace_root.clear();
  run.is_tracing_costly = latest && is_costly(*latest);
  if (!plan.speed.is_untraced || plan.speed.full_run == 0 || answer.ticket || !answer.parts.empty()) return;
  const double share =
      seconds_of(plan.expected_time(subset.handed)) / seconds_of(std::max<Micros>(1, totals.all.expected));
  run.untraced_time = std::llround((share * static_cast<double>(plan.speed.full_run)) +
                                   ((1 - share) * static_cast<double>(plan.speed.start)));
}

void record_traces_of(Context& context, const TestRun& run, std::span<const Report> reports) {
  if (std::exchange(run.job.trace_root, "").empty() || reports.empty()) return;
  try {
    const Origin& origin = reports.back().origin;
    const Micros elapsed = origin.ending.value_or(RunnerExit()).elapsed;
    if (const auto tests = record_traces(context, run.session, read_logs(run, reports), now() - (origin.elapsed / 1000),
                                         slowdown_of(elapsed, run.untraced_time));
        tests > 0)
      say(fmt::format("Recorded what {} {}", counted(tests, "test"), tests == 1 ? "executes" : "execute"));
  } catch (const Error& error) {
    warn(fmt::format("the traces are not recorded: {}", error.what()));
  }
}

std::size_t record_traces(Context& context, const SessionName& session, const RawTraces& raw, Instant started_at,
                          double slowdown) {
  if (std::ranges::all_of(raw.entries, [](const RawTraces::Entry& entry) { return entry.test.path.empty(); })) return 0;
  const Traces traces = traces_from(raw, context.workspace(), started_at);
  if (!context.dry_run())
    context.service().selection.record_traces(session,
                                              {.content = to_base64(pack_traces(traces)), .slowdown = slowdown});
  return traces.tests.size();
}

}  // namespace smart_tests
