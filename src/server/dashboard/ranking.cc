#include "server/dashboard/ranking.h"

#include <algorithm>
#include <ranges>

#include "base/error.h"
#include "base/sorted.h"
#include "base/text.h"
#include "domain/name_search.h"
#include "health/decisions.h"
#include "health/selection_summary.h"
#include "server/dashboard/links.h"
#include "server/dashboard/tables.h"
#include "server/dashboard/values.h"
#include "service/browsing.h"
#include "service/explanations.h"

namespace smart_tests {
namespace {

constexpr std::array k_columns{
    Column{.key = "rank", .heading = "Rank", .is_figure = true}, Column{.key = "name", .heading = "Test"},
    Column{.key = "result", .heading = "Result", .largest_first = true},
    Column{.key = "expected", .heading = "Expected", .is_figure = true, .largest_first = true},
    Column{.heading = "Reason"}};

using Outcomes = std::map<TestPath, Outcome>;

Outcomes outcomes_at(Visit& visit, const Session& session, const Plan& plan, std::span<const Rank> ranks) {
  return visit.service.read_after_learning(
      [&](Store store) { return outcomes_in_run(store, session.id, plan.paths(ranks)); });
}

// A search covers the skipped tests too, since whoever looks for a test may not know which it is.
Ranks ranks_listed(const Subset& subset, const NameSearch& search, bool skipped) {
  const Plan& plan = *subset.plan;
  if (search.empty()) return skipped ? plan.all_but(subset.selection.chosen) : subset.selection.chosen.list();
  Ranks ranks = plan.all();
  std::erase_if(ranks, [&](Rank rank) { return !search.matches(plan.tests[rank].path.text()); });
  return ranks;
}

void sort_ranks(Visit& visit, const Session& session, const Plan& plan, const Sorting& sorting, Ranks& ranks) {
  const auto sort_by = [&](const auto& key) {
    std::ranges::stable_sort(ranks, [&](Rank one, Rank other) {
      return sorting.is_ascending ? key(one) < key(other) : key(other) < key(one);
    });
  };
  const std::string_view column = k_columns.at(sorting.column).key;
  if (column == "rank") sort_by(std::identity());
  if (column == "name") sort_by([&](Rank rank) -> const TestPath& { return plan.tests[rank].path; });
  if (column == "expected")
    sort_by([&](Rank rank) { return plan.tests[rank].has_results ? plan.tests[rank].expected : -1; });
  if (column == "result") {
    const Outcomes outcomes = outcomes_at(visit, session, plan, ranks);
    std::vector<std::optional<Outcome>> by_rank(plan.tests.size());
    for (const Rank rank : ranks) {
      if (const auto found = outcomes.find(plan.tests[rank].path); found != outcomes.end())
        by_rank[rank] = found->second;
    }
    sort_by([&](Rank rank) { return by_rank[rank]; });
  }
}

Json rows_of(Visit& visit, const Session& session, const Subset& subset, std::span<const Rank> ranks) {
  const Plan& plan = *subset.plan;
  const Outcomes outcomes = outcomes_at(visit, session, plan, ranks);
  const auto reasons = visit.service.in(Access::read, [&](Store store) { return reasons_for(store, plan, ranks); });
  Json rows = Json::array();
  for (const Rank rank : ranks) {
    const RankedTest& test = plan.tests[rank];
    const bool is_selected = sorted_contains(subset.selection.chosen, rank);
    const auto outcome = outcomes.find(test.path);
    const bool has_run = outcome != outcomes.end();
    Json row = test_link(session.suite, test.path);
    row.update(
        {{"rank", rank + 1},
         {"reason", is_selected ? reasons[rows.size()] : why_left_out(subset, rank)},
         {"explain_href", explain_href(subset.id, test.path)},
         {"output_href", has_run && outcome->second > Outcome::passed ? attempts_href(session.id, test.path) : ""},
         {"expected", test.has_results && !plan.is_untimed ? format_duration(test.expected) : "–"},
         {"badge", has_run ? badge(outcome->second) : badge("quiet", is_selected ? "Not run" : "Not selected")}});
    rows.push_back(std::move(row));
  }
  return rows;
}

Json request_tabs(const Request& request, std::span<const Subset> subsets, const Subset& current) {
  Json tabs = Json::array();
  for (const auto& each : subsets.size() > 1 ? page_at(subsets, 0) : subsets.first(0)) {
    tabs.push_back({{"name", fmt::format("Request {}", tabs.size() + 1)},
                    {"count", each.handed.size()},
                    {"current", &each == &current},
                    {"href", request.link_with({{"subset", std::to_string(each.id)}, {"page", ""}}) + "#ranking"}});
  }
  return tabs;
}

}  // namespace

Json selection_of(Visit& visit, const SessionReport& report) {
  const Request& request = visit.request;
  const auto asked =
      std::ranges::find(report.subsets, parse_integer(request.parameter("subset")).value_or(0), &Subset::id);
  const Subset& subset = asked != report.subsets.end() ? *asked : report.subsets.back();
  const SelectionSummary summary = summary_for_its_worker(subset);
  const NameSearch search(request.parameter("q"));
  const bool skipped = request.parameter("skipped") == "1";
  const Sorting sorting = sorting_asked(request, k_columns).value_or(Sorting());
  Ranks ranks = ranks_listed(subset, search, skipped);
  sort_ranks(visit, report.session, *subset.plan, sorting, ranks);
  const std::size_t offset = page_offset(request);
  const char* listed = skipped ? "Skipped tests" : "Selected tests";
  return {{"goal", summary.goal},
          {"fallback", summary.fallback},
          {"remark", summary.remark},
          {"selected", summary.selected},
          {"total", summary.total},
          {"share", fmt::format("{:.1f}%", summary.percent())},
          {"skipped", summary.total - summary.selected},
          {"showing_skipped", skipped},
          {"is_observed", summary.is_observed},
          {"toggle_href", request.link_with({{"skipped", skipped ? "" : "1"}, {"page", ""}, {"q", ""}}) + "#ranking"},
          {"listed", search.empty() ? listed : counted(ranks.size(), "test") + " found, selected or not"},
          {"search", search_form(request, "ranking")},
          {"headings", headings_of(request, "ranking", k_columns, sorting)},
          {"any", offset < ranks.size()},
          {"tests", rows_of(visit, report.session, subset, page_at(std::span(ranks), offset))},
          {"pager", pager_of(request, "ranking", ranks.size() > offset + k_page_size)},
          {"tabs", request_tabs(request, report.subsets, subset)}};
}

}  // namespace smart_tests
