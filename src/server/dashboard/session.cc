#include <algorithm>
#include <ranges>

#include "base/error.h"
#include "base/sorted.h"
#include "base/text.h"
#include "domain/granularity.h"
#include "health/failure_groups.h"
#include "health/selection_summary.h"
#include "server/dashboard/lists.h"
#include "server/dashboard/page.h"
#include "server/dashboard/timeline.h"
#include "server/dashboard/values.h"
#include "service/browsing.h"
#include "service/explanations.h"
#include "service/triggers.h"
#include "service/verdict_lists.h"

namespace smart_tests {
namespace {

constexpr std::size_t k_most_listed = 200;
constexpr std::size_t k_groups_on_a_page = 20;
constexpr std::size_t k_max_outputs_per_group = 3;

Json more_than(std::size_t count, std::size_t shown) {
  return count > shown ? Json(count - shown) : Json();
}

Json case_row(const SessionReport& report, const JudgedCase& each, bool with_output) {
  Json row = test_link(each.suite, each.path);
  row.update({{"is_new", each.outcome == Outcome::failed && candidate_of(report.new_failures, each.path) != nullptr},
              {"quarantined", each.quarantined},
              {"errors", with_output ? each.errors : ""},
              {"output", with_output ? each.output : ""}});
  return row;
}

void add_failures(const Visit& visit, const SessionReport& report, Json& values) {
  const Verdict& verdict = report.verdict;
  const auto groups = group_failures(verdict.failures);
  const auto first = static_cast<std::size_t>(
      std::clamp<std::int64_t>(parse_integer(visit.request.parameter("group")).value_or(0), 0, std::ssize(groups)));
  for (const auto& group : groups | std::views::drop(first) | std::views::take(k_groups_on_a_page)) {
    Json cases = Json::array();
    for (const JudgedCase* each : group.cases | std::views::take(k_page_size))
      cases.push_back(case_row(report, *each, cases.size() < k_max_outputs_per_group));
    values["groups"].push_back({{"message", group.message},
                                {"count", counted(group.cases.size(), "case")},
                                {"cases", std::move(cases)},
                                {"more", more_than(group.cases.size(), k_page_size)},
                                {"open", groups.size() <= 3}});
  }
  values["has_failures"] = !groups.empty();
  if (groups.size() > first + k_groups_on_a_page)
    values["more_groups"] = visit.request.link_with({{"group", std::to_string(first + k_groups_on_a_page)}});
  for (const auto& each : verdict.flakes | std::views::take(k_most_listed))
    values["flakes"].push_back(case_row(report, each, false));
  for (const auto& test : verdict.missing | std::views::take(k_most_listed))
    values["missing"].push_back(test_link(report.session.suite, test));
  values.update({{"has_flakes", !verdict.flakes.empty()},
                 {"missing_count", verdict.missing.empty() ? "" : counted(verdict.missing.size(), "selected test")},
                 {"problems", verdict.problem_texts()},
                 {"notes", verdict.notes}});
}

Json selection_of(Visit& visit, const SessionReport& report) {
  const auto asked =
      std::ranges::find(report.subsets, parse_integer(visit.request.parameter("subset")).value_or(0), &Subset::id);
  const Subset& subset = asked != report.subsets.end() ? *asked : report.subsets.back();
  const Plan& plan = *subset.plan;
  const SelectionSummary summary = summary_of(subset);
  const bool skipped = visit.request.parameter("skipped") == "1";
  const Ranks listed = skipped ? plan.all_but(subset.selection.chosen) : subset.selection.chosen.list();
  const auto shown = std::span(listed).subspan(std::min(visit.offset(), listed.size()));
  const auto page = shown.first(std::min(shown.size(), k_page_size));
  Json values{{"goal", summary.goal},
              {"fallback", summary.fallback},
              {"remark", summary.remark},
              {"selected", summary.selected},
              {"total", summary.total},
              {"share", fmt::format("{:.1f}%", summary.percent())},
              {"skipped", summary.total - summary.selected},
              {"showing_skipped", skipped},
              {"toggle", visit.request.link_with({{"skipped", skipped ? "" : "1"}, {"page", ""}})},
              {"any", !page.empty()},
              {"pager", visit.pager(shown.size() > page.size())},
              {"tabs", Json::array()}};
  const auto outcomes = visit.service.read_after_learning(
      [&](Store store) { return outcomes_in_run(store, report.session.id, plan.paths(page)); });
  const auto reasons = visit.service.in(Access::read, [&](Store store) { return reasons_for(store, plan, page); });
  for (const Rank& rank : page) {
    const RankedTest& test = plan.tests[rank];
    Json row = test_link(report.session.suite, test.path);
    row.update({{"rank", rank + 1},
                {"reason", reasons[&rank - page.data()]},
                {"expected", test.has_results ? format_duration(test.expected) : "–"},
                {"badge", outcomes.contains(test.path) ? badge(outcomes.at(test.path)) : badge("quiet", "Not run")}});
    values["tests"].push_back(std::move(row));
  }
  for (const auto& each : report.subsets | std::views::take(report.subsets.size() > 1 ? k_page_size : 0)) {
    values["tabs"].push_back({{"name", fmt::format("Request {}", values["tabs"].size() + 1)},
                              {"count", each.handed.size()},
                              {"current", &each == &subset},
                              {"href", visit.request.link_with({{"subset", std::to_string(each.id)}, {"page", ""}})}});
  }
  return values;
}

Json verdict_badge(const Verdict& verdict) {
  const ListStatus status = list_status_of(verdict);
  return badge_of(status == ListStatus::flaky ? ListStatus::passed : status);
}

// One bin may pass while the whole run does not. The page then shows the run's verdict, since green would mislead.
void add_verdict_of_all_bins(const SessionReport& report, Json& values) {
  if (!report.of_all_bins || report.of_all_bins->passed() || !report.verdict.passed()) return;
  values["status"] = verdict_badge(*report.of_all_bins);
  values["problems"].push_back("This session's part passed, but not the whole run: " +
                               join(report.of_all_bins->reasons(), "; "));
}

Page page_of_session(Visit& visit, PublicId id) {
  const SessionReport report = visit.service.health.session_report(id);
  const Session& session = report.session;
  const CaseCounts& counts = report.verdict.counts;
  auto links = session.links;
  std::ranges::copy_if(session.build.links, std::back_inserter(links),
                       [&](const Link& link) { return !contains(session.links, link); });
  const auto& files = session.change.paths;
  Page page{
      .name = "session",
      .title = fmt::format("{} in build {}", session.suite, session.build.name),
      .values = {
          {"id", id},
          {"status", verdict_badge(report.verdict)},
          {"branch", session.build.branch},
          {"flavor", flavor_label(session.flavors)},
          {"when", when(session.started_at)},
          {"commit", session.build.repositories.empty() ? "" : session.build.repositories.front().commit.substr(0, 10)},
          {"links", links_of(links)},
          {"passed", counts.passed},
          {"failed", counts.failed},
          {"flaky", counts.flaky},
          {"not_run", more_than(counts.skipped, 0)},
          {"cases", counts.cases},
          {"time", format_duration(counts.duration)},
          {"saved", report.saved > 0 ? format_duration(report.saved) : ""},
          {"is_estimate", !report.is_measured},
          {"elapsed", report.elapsed > 0 ? format_duration(report.elapsed) : ""},
          {"change", session.change.description.empty() ? counted(files.size(), "file") : session.change.description},
          {"change_known", session.change.known},
          {"why_unknown", replace_all(session.change.description, "unknown, ", "")},
          {"files", std::span(files).first(std::min(files.size(), k_most_listed))},
          {"more_files", more_than(files.size(), k_most_listed)},
          {"has_bins", !report.bins.empty()},
          {"is_shared", report.queue || !report.bins.empty()},
          {"has_attachments", !report.attachments.empty()}}};
  if (!report.subsets.empty()) page.values["selection"] = selection_of(visit, report);
  if (report.queue) page.values["timeline"] = timeline_of(*report.queue, id);
  add_failures(visit, report, page.values);
  add_verdict_of_all_bins(report, page.values);
  for (const auto& bin : report.bins | std::views::take(k_most_listed)) {
    page.values["bins"].push_back({{"name", fmt::format("{}/{}", bin.bin.number, bin.bin.count)},
                                   {"session", bin.session},
                                   {"count", bin.tests},
                                   {"expected", format_duration(bin.expected)},
                                   {"real", bin.real ? format_duration(*bin.real) : "No results"}});
  }
  for (const auto& name : report.attachments)
    page.values["attachments"].push_back(
        {{"name", name}, {"href", fmt::format("/sessions/{}/attachments/{}", id, page.values["attachments"].size())}});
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
  page.values.update({{"status", badge(k_tones.at(state), k_words.at(state))},
                      {"reload", status.state == JobState::queued || status.state == JobState::running}});
  if (page.values["cases"] == 0) page.values.update({{"missing_count", ""}, {"problems", Json::array()}});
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
