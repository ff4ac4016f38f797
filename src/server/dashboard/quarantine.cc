#include "server/dashboard/quarantine.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "domain/name_search.h"
#include "domain/test_patterns.h"
#include "server/dashboard/links.h"
#include "server/dashboard/page.h"
#include "server/dashboard/tables.h"
#include "server/dashboard/values.h"

namespace smart_tests {

Json quarantine_values(const Request& request, std::span<const Mark> marks) {
  Json rows = Json::array();
  for (const auto& mark : marks) {
    rows.push_back(
        {{"pattern", mark.test},
         {"name", mark.test},
         {"href", ""},
         {"in_suite", mark.suite},
         {"by", mark.by},
         {"why", mark.why},
         {"since", when(mark.since)},
         {"exact_since", mark.since},
         {"passes", mark.passes},
         {"released", mark.removed_at == 0 ? "" : fmt::format("{}, by {}", when(mark.removed_at), mark.removed_by)}});
    if (is_test_path(mark.test) && !mark.suite.empty())
      rows.back().update(test_link(mark.suite, TestPath::from_canonical(mark.test)));
  }
  return {{"has_quarantines", !marks.empty()}, {"quarantines", std::move(rows)}, {"back", request.link_with({})}};
}

Page quarantine_page(Visit& visit) {
  auto marks = visit.service.health.marks();
  std::erase_if(marks, [](const Mark& mark) { return mark.tag != k_quarantine_tag; });
  std::ranges::sort(marks, {}, [](const Mark& mark) { return std::pair(mark.removed_at != 0, -mark.since); });
  const WorkspaceSettings settings = visit.service.admin.settings();
  const std::size_t offset = page_offset(visit.request);
  Json values = quarantine_values(visit.request, page_at(std::span(marks), offset));
  values.update({{"release", settings.passes_to_release},
                 {"rate", settings.quarantine_flake_rate ? format_percent(*settings.quarantine_flake_rate) : ""},
                 {"tests_href", "/tests"},
                 {"pager", pager_of(visit.request, "list", marks.size() > offset + k_page_size)}});
  return {.name = "quarantine", .title = "Quarantine", .values = std::move(values)};
}

Page change_quarantine(Visit& visit) {
  const Request& request = visit.request;
  const Mark mark{.tag = k_quarantine_tag,
                  .test = request.form("test"),
                  .suite = request.form("suite"),
                  .by = visit.grant.holder,
                  .why = request.form("reason"),
                  .since = parse_integer(request.form("since")).value_or(0)};
  if (request.form("action") == "release") {
    visit.service.health.remove_marks({&mark, 1});
  } else {
    if (mark.test.empty() || mark.why.empty()) throw Error("a quarantine needs a test and a reason");
    if (const PatternCheck check = visit.service.health.check_pattern(mark.suite, mark.test); check.is_unknown)
      throw Error("no test goes by {}{}", mark.test, did_you_mean(check.nearest));
    visit.service.health.put_marks({&mark, 1});
  }
  return redirect_to(visit, request.form("back").empty() ? "/quarantine" : request.form("back"));
}

}  // namespace smart_tests
