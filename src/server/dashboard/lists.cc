#include "server/dashboard/lists.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "health/decisions.h"
#include "health/savings.h"
#include "server/dashboard/links.h"
#include "server/dashboard/page.h"
#include "server/dashboard/tables.h"
#include "server/dashboard/values.h"
#include "service/browsing.h"
#include "service/remarks.h"
#include "service/verdict_lists.h"

namespace smart_tests {
namespace {

// A ListStatus is an index into this. The last status is left out, since lists never show it.
constexpr auto k_statuses = std::span(k_list_status_names).first<k_list_status_names.size() - 1>();

// It asks for one row more than a page holds, to find out whether there is a next page.
ListFilter filter_of(const Request& request) {
  const auto status = std::ranges::find(k_statuses, request.parameter("status"));
  if (status == k_statuses.end()) throw Error("there is no such status");
  return {.suite = request.parameter("suite"),
          .branch = std::string(trim(request.parameter("branch"))),
          .flavor = request.parameter("flavor"),
          .status = static_cast<ListStatus>(status - k_statuses.begin()),
          .until = parse_integer(request.parameter("until")).value_or(INT64_MAX),
          .limit = k_page_size + 1,
          .offset = static_cast<std::int64_t>(page_offset(request))};
}

Json filter_form(Visit& visit) {
  const auto menu = [&](const char* name, const char* label, std::vector<std::string> values) {
    values.insert(values.begin(), "");
    return menu_of(name, label, std::move(values), visit.request.parameter(name));
  };
  return {{"branch", visit.request.parameter("branch")},
          {"kept", kept_fields(visit.request, {"branch", "suite", "flavor", "status"})},
          {"menus",
           {menu("suite", "Suite", visit.service.health.suites()),
            menu("flavor", "Flavor", visit.service.in(Access::read, known_flavors)),
            menu("status", "Status", {k_statuses.begin() + 1, k_statuses.end()})}}};
}

// `place` is what the list is sorted by. Later pages leave out what has come since the first, so no row shows twice.
template <typename Line>
Page list_page(Visit& visit, const std::vector<Line>& lines, Instant Line::* place) {
  std::map<std::string, std::string> onward{{"until", visit.request.parameter("until")}};
  if (page_offset(visit.request) == 0 && !lines.empty()) onward["until"] = std::to_string(lines.front().*place);
  return {.values = {{"filters", filter_form(visit)},
                     {"any", !lines.empty()},
                     {"pager", pager_of(visit.request, "list", lines.size() > k_page_size, onward)}},
          .is_live = std::ranges::any_of(lines, is_under_way, &Line::remark)};
}

}  // namespace

Json session_rows(std::span<const SessionLine> sessions) {
  Json rows = Json::array();
  for (const auto& each : sessions) {
    rows.push_back({{"href", session_href(each.id)},
                    {"badge", badge(each.status, each.remark)},
                    {"remark", remark_beside(each.remark)},
                    {"basis", basis_label(each.basis)},
                    {"build", each.build_name},
                    {"build_href", build_href(each.build_name, each.build)},
                    {"branch", each.branch},
                    {"suite_name", each.suite},
                    {"flavor", each.flavor},
                    {"when", when(each.started_at)},
                    {"cases", each.counts.cases},
                    {"failed", each.counts.failed},
                    {"time", format_recorded_time(each.counts.duration)},
                    {"selected", each.candidates > 0 ? fmt::format("{} of {}", each.selected, each.candidates) : "–"}});
  }
  return rows;
}

Page sessions_page(Visit& visit) {
  const auto lines = browse_sessions(visit.service, filter_of(visit.request));
  Page page = list_page(visit, lines, &SessionLine::started_at);
  page.name = "sessions";
  page.title = "Sessions";
  page.values["sessions"] = session_rows(page_at(std::span(lines), 0));
  return page;
}

Page builds_page(Visit& visit) {
  const auto lines = browse_builds(visit.service, filter_of(visit.request));
  Page page = list_page(visit, lines, &BuildLine::position);
  page.name = "builds";
  page.title = "Builds";
  for (const auto& each : page_at(std::span(lines), 0)) {
    page.values["builds"].push_back({{"href", build_href(each.name, each.id)},
                                     {"badge", badge(each.status, each.remark)},
                                     {"remark", remark_beside(each.remark)},
                                     {"name", each.name},
                                     {"branch", each.branch},
                                     {"when", when(each.started_at)},
                                     {"count", each.sessions},
                                     {"time", format_recorded_time(each.test_time)}});
  }
  return page;
}

}  // namespace smart_tests
