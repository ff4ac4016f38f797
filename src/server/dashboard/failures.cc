#include "server/dashboard/failures.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <ranges>

#include "base/error.h"
#include "base/text.h"
#include "health/failure_groups.h"
#include "server/dashboard/links.h"
#include "server/dashboard/tables.h"
#include "server/dashboard/values.h"

namespace smart_tests {
namespace {

constexpr std::size_t k_groups_on_a_page = 20;

std::size_t place_asked(const Request& request, const std::string& name) {
  return static_cast<std::size_t>(std::max<std::int64_t>(0, parse_integer(request.parameter(name)).value_or(0)));
}

std::string failures_from(const Request& request, std::size_t group, std::size_t first_case) {
  const auto unless_first = [](std::size_t place) { return place == 0 ? "" : std::to_string(place); };
  return request.link_with({{"group", unless_first(group)}, {"case", unless_first(first_case)}}) + "#failures";
}

Json case_row(const JudgedCase& each, const JobNamer& job_of) {
  const bool is_new = each.onset.kind == Onset::Kind::is_new;
  Json row = test_link(each.suite, each.path);
  row.update({{"is_new", is_new},
              {"since", is_new || each.outcome != Outcome::failed ? "" : describe(each.onset)},
              {"quarantined", each.quarantined},
              {"job", job_of(each)},
              {"job_href", session_href(each.session)},
              {"output_href", attempts_href(each.session, each.path)},
              {"errors", ""}});
  return row;
}

// The query may skip groups, and cases of the first group that is shown.
void add_groups(const Request& request, const Verdict& verdict, const JobNamer& job_of, Json& values) {
  const auto groups = group_failures(verdict.failures);
  const std::size_t first = std::min(place_asked(request, "group"), groups.size());
  const std::size_t last = std::min(first + k_groups_on_a_page, groups.size());
  for (std::size_t n = first; n < last; ++n) {
    const std::size_t skipped = n == first ? place_asked(request, "case") : 0;
    Json cases = Json::array();
    for (const JudgedCase* each : page_at(std::span(groups[n].cases), skipped)) {
      cases.push_back(case_row(*each, job_of));
      if (cases.size() == 1) cases.back()["errors"] = each->errors;
    }
    values["groups"].push_back({{"message", groups[n].message},
                                {"count", counted(groups[n].cases.size(), "case")},
                                {"has_new", groups[n].cases.front()->onset.kind == Onset::Kind::is_new},
                                {"cases", std::move(cases)},
                                {"more", more_than(groups[n].cases.size(), skipped + k_page_size)},
                                {"more_href", failures_from(request, n, skipped + k_page_size)},
                                {"open", n == first || groups.size() <= 3}});
  }
  const auto fresh =
      std::ranges::count(verdict.failures, Onset::Kind::is_new, [](const JudgedCase& each) { return each.onset.kind; });
  values.update({{"failure_count",
                  groups.empty() ? "" : fmt::format("{}, {} new", counted(verdict.failures.size(), "failure"), fresh)},
                 {"first_groups_href", first + place_asked(request, "case") > 0 ? failures_from(request, 0, 0) : ""},
                 {"more_groups_href", last < groups.size() ? failures_from(request, last, 0) : ""}});
}

}  // namespace

Json failure_values(const Request& request, const Verdict& verdict, const JobNamer& job_of) {
  const std::size_t skipped = place_asked(request, "flake");
  Json values{{"problems", verdict.problem_texts()},
              {"notes", verdict.notes},
              {"has_flakes", !verdict.flakes.empty()},
              {"more_flakes", more_than(verdict.flakes.size(), skipped + k_page_size)},
              {"more_flakes_href", request.link_with({{"flake", std::to_string(skipped + k_page_size)}}) + "#flakes"},
              {"missing", Json::array()}};
  add_groups(request, verdict, job_of, values);
  for (const auto& each : page_at(std::span(verdict.flakes), skipped))
    values["flakes"].push_back(case_row(each, job_of));
  return values;
}

void add_missing(const std::string& suite, std::span<const TestPath> tests, Json& values) {
  if (tests.empty()) return;
  Json links = Json::array();
  for (const auto& test : page_at(tests, 0)) links.push_back(test_link(suite, test));
  values["missing"].push_back({{"count", counted(tests.size(), "selected test")},
                               {"suite_name", suite},
                               {"names", std::move(links)},
                               {"more", more_than(tests.size(), k_page_size)}});
}

Json verdict_badge(const Verdict& verdict, std::string_view remark) {
  const ListStatus status = list_status_of(verdict);
  return badge(status == ListStatus::flaky ? ListStatus::passed : status, remark);
}

}  // namespace smart_tests
