// The pages of a session, and of a run that the trigger API has started.

#include <algorithm>
#include <ranges>

#include "base/error.h"
#include "base/sorted.h"
#include "base/text.h"
#include "health/savings.h"
#include "server/dashboard/failures.h"
#include "server/dashboard/links.h"
#include "server/dashboard/page.h"
#include "server/dashboard/ranking.h"
#include "server/dashboard/timeline.h"
#include "server/dashboard/values.h"
#include "service/browsing.h"
#include "service/remarks.h"
#include "service/triggers.h"

namespace smart_tests {
namespace {

constexpr std::size_t k_most_listed = 200;

// One bin may pass while the whole run does not. The page then shows the run's verdict, since green would mislead.
void add_verdict_of_all_bins(const SessionReport& report, Json& values) {
  if (!report.of_all_bins || report.of_all_bins->passed() || !report.verdict.passed()) return;
  values["status"] = verdict_badge(*report.of_all_bins);
  values["problems"].push_back("This session's part passed, but not the whole run: " +
                               join(report.of_all_bins->reasons(), "; "));
}

// While work is under way, results that have not come yet are no problem to report.
void hide_what_is_awaited(Json& values) {
  values.update({{"missing", Json::array()}, {"problems", Json::array()}});
}

Page page_of_session(Visit& visit, PublicId id) {
  const SessionReport report = visit.service.health.session_report(id);
  const Session& session = report.session;
  const CaseCounts& counts = report.verdict.counts;
  const SessionPlace place = visit.service.in(Access::read, [&](Store store) {
    return place_of_session(store, id, list_status_of(report.verdict) != ListStatus::no_results);
  });
  auto links = session.links;
  std::ranges::copy_if(session.build.links, std::back_inserter(links),
                       [&](const Link& link) { return !contains(session.links, link); });
  const auto& files = session.change.paths;
  Page page{
      .name = "session",
      .title = fmt::format("{} in build {}", session.suite, session.build.name),
      .values = {{"status", verdict_badge(report.verdict, place.remark)},
                 {"state", remark_beside(place.remark)},
                 {"build_href", build_href(session.build.name, place.build)},
                 {"branch", session.build.branch},
                 {"flavor", flavor_label(session.flavors)},
                 {"when", when_in_utc(session.started_at)},
                 {"commit",
                  session.build.repositories.empty() ? "" : session.build.repositories.front().commit.substr(0, 10)},
                 {"links", links_of(links)},
                 {"passed", counts.passed},
                 {"failed", counts.failed},
                 {"flaky", counts.flaky},
                 {"not_run", more_than(counts.skipped, 0)},
                 {"cases", counts.cases},
                 {"time", format_recorded_time(counts.duration)},
                 {"saved", report.saved > 0 ? format_duration(report.saved) : ""},
                 {"is_estimate", !report.is_measured},
                 {"elapsed", report.elapsed > 0 ? format_duration(report.elapsed) : ""},
                 {"change",
                  session.change.description.empty() ? counted(files.size(), "file") : session.change.description},
                 {"change_known", session.change.known},
                 {"why_unknown", replace_all(session.change.description, "unknown, ", "")},
                 {"files", std::span(files).first(std::min(files.size(), k_most_listed))},
                 {"more_files", more_than(files.size(), k_most_listed)},
                 {"has_bins", !report.bins.empty()},
                 {"is_shared", report.queue || !report.bins.empty()},
                 {"has_attachments", !report.attachments.empty()}},
      .is_live = is_under_way(place.remark)};
  if (!report.subsets.empty()) page.values["selection"] = selection_of(visit, report);
  if (report.queue) page.values["timeline"] = timeline_of(*report.queue, id);
  page.values.update(failure_values(visit.request, report.verdict, [](const JudgedCase&) { return ""; }));
  add_missing(session.suite, report.verdict.missing, page.values);
  if (page.is_live && report.verdict.state() != VerdictState::failed) hide_what_is_awaited(page.values);
  add_verdict_of_all_bins(report, page.values);
  for (const auto& bin : report.bins | std::views::take(k_most_listed)) {
    page.values["bins"].push_back({{"name", fmt::format("{}/{}", bin.bin.number, bin.bin.count)},
                                   {"href", session_href(bin.session)},
                                   {"count", bin.tests},
                                   {"expected", format_recorded_time(bin.expected)},
                                   {"real", bin.real ? format_recorded_time(*bin.real) : "No results"}});
  }
  for (const auto& name : report.attachments)
    page.values["attachments"].push_back(
        {{"name", name},
         {"href", fmt::format("{}/attachments/{}", session_href(id), page.values["attachments"].size())}});
  return page;
}

}  // namespace

Page session_page(Visit& visit) {
  return page_of_session(visit, visit.number("session"));
}

Page trigger_page(Visit& visit) {
  const TriggerStatus status =
      visit.service.in(Access::read, [&](Store store) { return trigger_status(store, visit.number("run")); });
  const auto asked = std::ranges::find(status.jobs, visit.request.parameter("suite"),
                                       [](const JobStatus& each) { return each.job.suite; });
  // Unless the query names a suite, the page shows the one that decides the run's verdict.
  const auto deciding =
      std::ranges::find(status.jobs, status.state, [](const JobStatus& each) { return each.job.state; });
  const TriggerJob& job = (asked != status.jobs.end() ? asked : deciding)->job;
  // Until the agent has made its own selection, the server's is shown.
  Page page = page_of_session(visit, job.is_open() ? job.own_session : job.session());
  constexpr std::array k_tones{"quiet", "quiet", "good", "bad", "bad", "warn"};
  constexpr std::array k_words{"Queued", "Running", "Passed", "Failed", "Could not run", "0 tests selected"};
  const auto state = static_cast<std::size_t>(status.state);
  page.title = fmt::format("{} in run {}", job.suite, status.trigger.id);
  page.values["status"] = badge(k_tones.at(state), k_words.at(state));
  page.is_live = status.state == JobState::queued || status.state == JobState::running;
  if (page.values["cases"] == 0) hide_what_is_awaited(page.values);
  if (!job.message.empty()) page.values["problems"].push_back(job.message);
  for (const auto& each : status.jobs | std::views::take(status.jobs.size() > 1 ? status.jobs.size() : 0))
    page.values["suites"].push_back({{"name", each.job.suite},
                                     {"count", k_words.at(static_cast<std::size_t>(each.job.state))},
                                     {"current", &each.job == &job},
                                     {"href", visit.request.link_with({{"suite", each.job.suite}, {"page", ""}})}});
  return page;
}

Page attachment_page(Visit& visit) {
  return {.response = Response{.body = visit.service.in(Access::read,
                                                        [&](Store store) {
                                                          return attachment_of(store, visit.number("session"),
                                                                               visit.number("attachment"));
                                                        }),
                               .content_type = "text/plain; charset=utf-8"}};
}

}  // namespace smart_tests
