#include "service/early_stops.h"

#include <algorithm>
#include <ranges>

#include "base/error.h"
#include "base/sorted.h"
#include "base/text.h"
#include "domain/altitude.h"
#include "domain/test_patterns.h"
#include "service/lookup.h"
#include "store/listings.h"
#include "store/reports.h"

namespace smart_tests {
namespace {

constexpr std::int64_t k_sessions_searched = 100;

bool has_run(const CaseResult& result) {
  return result.status != Status::skipped;
}

// The cases that ran after this one, the last time that its runner got through.
std::vector<CaseResult> usual_followers(Store store, const StoredSession& stored, const Catalog& catalog,
                                        const CaseResult& test) {
  std::vector<bool> only(catalog.size());
  for (Catalog::Number number = 0; number < catalog.size(); ++number)
    only[number] = catalog.text(number) == test.path.text();
  for (const auto& line : list_sessions(store, {.suite = stored.session.suite, .limit = k_sessions_searched})) {
    if (line.id == stored.session.id || line.flavor != flavor_label(stored.session.flavors)) continue;
    const RowId session = session_with_id(store, line.id).value_or(0);
    const auto mentions = reports_of(store, session, catalog, Outputs::omit, &only);
    const auto found = std::ranges::find_if(
        mentions, [](const Report& report) { return !report.cases.empty() && report.origin.stopped_early.empty(); });
    if (found == mentions.end()) continue;
    auto cases = std::move(reports_of(store, session, catalog, Outputs::omit).at(found - mentions.begin()).cases);
    const auto last = std::ranges::find(cases | std::views::reverse, test.path, &CaseResult::path);
    cases.erase(cases.begin(), last.base());
    std::erase_if(cases, [](const CaseResult& result) {
      return !has_run(result) || result.cause == Cause::no_test || !result.path.is_single_case();
    });
    return cases;
  }
  return {};
}

std::vector<TestPath> handed_to(Store store, const StoredSession& stored) {
  PlanCache plans(store);
  std::vector<TestPath> handed;
  for (const auto& subset : subsets_of(store, stored.id, plans)) append(handed, subset.plan->paths(subset.handed));
  sort_unique(handed);
  return handed;
}

}  // namespace

void mark_early_stops(Store store, const StoredSession& stored, const Catalog& catalog, std::span<Report> reports) {
  std::vector<std::string> ran;
  for (Report& report : reports) {
    const auto last = std::ranges::find_if(report.cases.rbegin(), report.cases.rend(), has_run);
    if (last == report.cases.rend() || last->status != Status::failed || !last->quarantined) continue;
    if (report.origin.ending || !report.origin.stopped_early.empty()) continue;
    for (const Report& each : ran.empty() ? reports : reports.first(0)) {
      for (const auto& result : each.cases | std::views::filter(has_run)) ran.push_back(result.path.stable_part());
    }
    sort_unique(ran);
    const auto handed = handed_to(store, stored);
    auto absent = usual_followers(store, stored, catalog, *last);
    std::erase_if(absent, [&](const CaseResult& result) {
      return sorted_contains(ran, result.path.stable_part()) ||
             sorted_contains(stored.session.change.deleted, result.path.file()) ||
             (!handed.empty() && candidate_of(handed, result.path) == nullptr);
    });
    if (absent.empty()) continue;
    report.origin.stopped_early =
        fmt::format("its report ends with the failure of {}, and lacks {} that used to follow, such as {}",
                    runner_spelling(last->path), counted(absent.size(), "case"), runner_spelling(absent.front().path));
  }
}

}  // namespace smart_tests
