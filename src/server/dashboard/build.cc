// The page of a build: one verdict, the failures, each suite and job, and what was skipped.

#include <algorithm>
#include <ranges>

#include "base/error.h"
#include "base/text.h"
#include "health/savings.h"
#include "server/dashboard/failures.h"
#include "server/dashboard/links.h"
#include "server/dashboard/page.h"
#include "server/dashboard/values.h"
#include "service/browsing.h"
#include "service/remarks.h"

namespace smart_tests {
namespace {

constexpr std::size_t k_most_reasons = 10;

Json verdict_row(const std::string& name, const VerdictLine& verdict, std::string_view remark, Micros elapsed) {
  return {{"name", name},
          {"href", ""},
          {"ci_href", ""},
          {"is_part", false},
          {"badge", badge(verdict.status, remark)},
          {"remark", remark_beside(remark)},
          {"passed", verdict.counts.passed},
          {"failed", verdict.counts.failed},
          {"flaky", verdict.counts.flaky},
          {"time", format_recorded_time(verdict.counts.duration)},
          {"elapsed", format_recorded_time(elapsed)}};
}

// Gives "queued" or "running" if one of its jobs is, and otherwise "".
std::string_view progress_of(const BuildRun& run) {
  const auto job = std::ranges::find_if(run.jobs, is_under_way, &BuildJob::remark);
  return job != run.jobs.end() ? std::string_view(job->remark) : "";
}

// A suite that has one job takes one row.
void add_jobs(const BuildRun& run, Json& rows) {
  const bool is_split = run.jobs.size() != 1;
  if (is_split) rows.push_back(verdict_row(run.label(), run.verdict, progress_of(run), run.elapsed));
  for (const auto& job : run.jobs) {
    rows.push_back(is_split ? verdict_row(job.name, job.verdict, job.remark, job.elapsed)
                            : verdict_row(run.label(), run.verdict, job.remark, run.elapsed));
    rows.back().update(
        {{"href", session_href(job.session)}, {"ci_href", outside_href(job.url)}, {"is_part", is_split}});
  }
}

Json selection_values(const BuildRun& run, const BuildSelection& selection) {
  const SelectionSummary& summary = selection.summary;
  Json skips = Json::array();
  for (const auto& skip : summary.skips | std::views::take(k_most_reasons)) {
    skips.push_back({{"count", counted(skip.tests.size(), "test")},
                     {"why", skip.why},
                     {"example", test_link(run.suite, skip.tests.front())["name"]},
                     {"href", explain_href(selection.subset, skip.tests.front())}});
  }
  const std::string ranking =
      fmt::format("{}?subset={}&skipped=1#ranking", session_href(selection.session), selection.subset);
  return {{"name", run.label()},
          {"goal", summary.goal},
          {"selected", fmt::format("{} of {}", summary.selected, counted(summary.total, "test"))},
          {"fallback", summary.fallback},
          {"remark", summary.remark},
          {"skipped_href", skips.empty() ? "" : ranking},
          {"skips", std::move(skips)}};
}

}  // namespace

Page build_page(Visit& visit) {
  const BuildReport report = visit.service.read_after_learning([&](Store store) {
    return browse_build(store, visit.names.at("build"), parse_integer(visit.request.parameter("id")));
  });
  const Build& build = report.build;
  const CaseCounts& counts = report.verdict.counts;
  Json values =
      failure_values(visit.request, report.verdict, [&](const JudgedCase& each) { return report.place_of(each); });
  std::string_view progress;
  std::size_t skipped = 0;
  for (const auto& run : report.runs) {
    if (progress.empty()) progress = progress_of(run);
    if (progress_of(run).empty()) add_missing(run.suite, run.missing, values);
    add_jobs(run, values["jobs"]);
    for (const auto& each : run.selections) {
      values["selections"].push_back(selection_values(run, each));
      skipped += each.summary.is_observed ? 0 : each.summary.total - each.summary.selected;
    }
  }
  if (!progress.empty() && report.verdict.state() != VerdictState::failed) values["problems"] = Json::array();
  values.update({{"status", verdict_badge(report.verdict, progress)},
                 {"branch", build.branch},
                 {"commit", build.repositories.empty() ? "" : build.repositories.front().commit.substr(0, 10)},
                 {"links", links_of(build.links)},
                 {"has_jobs", !report.runs.empty()},
                 {"has_selections", values.contains("selections")},
                 {"cases", counts.cases},
                 {"passed", counts.passed},
                 {"failed", counts.failed},
                 {"flaky", counts.flaky},
                 {"skipped", skipped},
                 {"time", format_recorded_time(counts.duration)},
                 {"saved", report.saved > 0 ? format_duration(report.saved) : "None"},
                 {"is_estimate", report.saved > 0 && !report.is_measured}});
  return {.name = "build", .title = "Build " + build.name, .values = std::move(values), .is_live = !progress.empty()};
}

}  // namespace smart_tests
