#include "server/dashboard/lists.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "server/dashboard/page.h"
#include "server/dashboard/values.h"
#include "service/browsing.h"
#include "service/verdict_lists.h"

namespace smart_tests {
namespace {

// A ListStatus is an index into this array.
constexpr std::array<std::string_view, 7> k_statuses{"",           "passed",     "failed",          "flaky",
                                                     "no results", "incomplete", "0 tests selected"};

// It asks for one row more than a page holds, to find out whether there is a next page.
ListFilter filter_of(const Visit& visit) {
  const Request& request = visit.request;
  const auto* status = std::ranges::find(k_statuses, request.parameter("status"));
  if (status == k_statuses.end()) throw Error("there is no such status");
  return {.suite = request.parameter("suite"),
          .branch = std::string(trim(request.parameter("branch"))),
          .flavor = request.parameter("flavor"),
          .status = static_cast<ListStatus>(status - k_statuses.begin()),
          .build = parse_integer(request.parameter("build")).value_or(0),
          .limit = k_page_size + 1,
          .offset = static_cast<std::int64_t>(visit.offset())};
}

Json filter_form(Visit& visit) {
  const auto menu = [&](const char* name, const char* label, const std::vector<std::string>& values) -> Json {
    Json options = Json::array();
    for (const auto& value : values)
      options.push_back({{"value", value}, {"current", value == visit.request.parameter(name)}});
    return {{"name", name}, {"label", label}, {"options", std::move(options)}};
  };
  return {{"branch", visit.request.parameter("branch")},
          {"menus",
           {menu("suite", "Suite", visit.service.health.suites()),
            menu("flavor", "Flavor", visit.service.in(Access::read, known_flavors)),
            menu("status", "Status", {k_statuses.begin() + 1, k_statuses.end()})}}};
}

}  // namespace

Json badge_of(ListStatus status) {
  constexpr std::array k_tones{"quiet", "good", "bad", "warn", "warn", "warn", "warn"};
  constexpr std::array k_words{"", "Passed", "Failed", "Flaky", "No results", "Incomplete", "0 tests selected"};
  return badge(k_tones.at(static_cast<std::size_t>(status)), k_words.at(static_cast<std::size_t>(status)));
}

Json session_rows(std::span<const SessionLine> sessions) {
  Json rows = Json::array();
  for (const auto& each : sessions) {
    rows.push_back({{"id", each.id},
                    {"badge", badge_of(each.status)},
                    {"build", each.build_name},
                    {"branch", each.branch},
                    {"suite_name", each.suite},
                    {"flavor", each.flavor},
                    {"when", when(each.started_at)},
                    {"cases", each.counts.cases},
                    {"failed", each.counts.failed},
                    {"time", format_duration(each.counts.duration)},
                    {"selected", each.candidates > 0 ? fmt::format("{} of {}", each.selected, each.candidates) : "–"}});
  }
  return rows;
}

Page sessions_page(Visit& visit) {
  const ListFilter filter = filter_of(visit);
  const auto lines = browse_sessions(visit.service, filter);
  return {.name = "sessions",
          .title = filter.build != 0 && !lines.empty() ? "Sessions of build " + lines.front().build_name : "Sessions",
          .values = {{"filters", filter_form(visit)},
                     {"any", !lines.empty()},
                     {"pager", visit.pager(lines.size() > k_page_size)},
                     {"sessions", session_rows(std::span(lines).first(std::min(lines.size(), k_page_size)))}}};
}

Page builds_page(Visit& visit) {
  const ListFilter filter = filter_of(visit);
  const auto lines = browse_builds(visit.service, filter);
  Json rows = Json::array();
  for (const auto& each : std::span(lines).first(std::min(lines.size(), k_page_size))) {
    rows.push_back({{"id", each.id},
                    {"badge", badge_of(each.status)},
                    {"name", each.name},
                    {"branch", each.branch},
                    {"when", when(each.time)},
                    {"count", each.sessions},
                    {"time", format_duration(each.test_time)}});
  }
  return {.name = "builds",
          .title = "Builds",
          .values = {{"filters", filter_form(visit)},
                     {"any", !lines.empty()},
                     {"pager", visit.pager(lines.size() > k_page_size)},
                     {"builds", std::move(rows)}}};
}

}  // namespace smart_tests
