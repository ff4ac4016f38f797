#include "service/early_stops.h"

#include <algorithm>
#include <ranges>

#include "base/error.h"
#include "base/sorted.h"
#include "base/text.h"
#include "domain/granularity.h"
#include "domain/test_patterns.h"
#include "service/lookup.h"
#include "store/listings.h"
#include "store/reports.h"

namespace smart_tests {
namespace {

constexpr std::int64_t k_sessions_searched = 100;
constexpr std::size_t k_reports_examined = 4;
constexpr std::size_t k_cases_noted = 20;

bool has_run(const CaseResult& result) {
  return result.status != Status::skipped;
}

const CaseResult* last_to_run(const Report& report) {
  const auto last = std::ranges::find_if(report.cases.rbegin(), report.cases.rend(), has_run);
  return last == report.cases.rend() ? nullptr : &*last;
}

// The cases that ran after `test`, in the latest report that has it and did not stop early.
std::vector<CaseResult> usual_followers(Store store, const StoredSession& stored, const Catalog& catalog,
                                        const CaseResult& test) {
  const auto only = catalog.numbers_where([&](std::string_view text) { return text == test.path.text(); });
  if (!contains(only, true)) return {};
  for (const auto& line : list_sessions(store, {.suite = stored.session.suite, .limit = k_sessions_searched})) {
    if (line.id == stored.session.id || line.flavor != flavor_label(stored.session.flavors)) continue;
    const RowId session = session_with_id(store, line.id).value_or(0);
    const auto mentions = reports_of(store, session, catalog, Outputs::omit, &only);
    const auto found = std::ranges::find_if(
        mentions, [](const Report& report) { return !report.cases.empty() && report.origin.stopped_early.empty(); });
    if (found == mentions.end()) continue;
    const bool had_failed = found->cases.back().status == Status::failed;
    auto cases = std::move(reports_of(store, session, catalog, Outputs::omit).at(found - mentions.begin()).cases);
    const auto last = std::ranges::find(cases | std::views::reverse, test.path, &CaseResult::path);
    cases.erase(cases.begin(), last.base());
    // A report without an origin was never checked for an early stop, so it may have stopped at this failure too.
    if (cases.empty() && had_failed && found->origin.upload == 0) continue;
    // A case of a deleted file is not expected. If the runner went on after this same failure last time, a case that is
    // gone from a changed file has been deleted too.
    const Change& change = stored.session.change;
    std::erase_if(cases, [&](const CaseResult& result) {
      return !has_run(result) || result.cause == Cause::no_test || !result.path.is_single_case() ||
             sorted_contains(had_failed ? change.paths : change.deleted, result.path.file());
    });
    return cases;
  }
  return {};
}

// The reports that may have stopped early. A runner that stops at a failure leaves few reports that end with one, and
// they are the latest.
std::vector<Report*> suspects_among(std::span<Report> reports) {
  std::vector<Report*> suspects;
  for (Report& report : reports) {
    const CaseResult* last = last_to_run(report);
    if (last != nullptr && last->status == Status::failed && !report.origin.ending &&
        report.origin.stopped_early.empty())
      suspects.push_back(&report);
  }
  std::ranges::stable_sort(suspects, std::greater(), &Report::time);
  suspects.resize(std::min(suspects.size(), k_reports_examined));
  return suspects;
}

}  // namespace

void mark_early_stops(Store store, const StoredSession& stored, const Catalog& catalog, std::span<Report> reports) {
  std::vector<std::string> ran;
  for (Report* report : suspects_among(reports)) {
    const CaseResult& last = *last_to_run(*report);
    auto absent = usual_followers(store, stored, catalog, last);
    if (absent.empty()) continue;
    for (const Report& each : ran.empty() ? reports : reports.first(0)) {
      for (const auto& result : each.cases | std::views::filter(has_run)) ran.push_back(result.path.stable_part());
    }
    sort_unique(ran);
    const auto handed = tests_handed_to(store, stored.id);
    std::erase_if(absent, [&](const CaseResult& result) {
      return sorted_contains(ran, result.path.stable_part()) ||
             (!handed.empty() && candidate_of(handed, result.path) == nullptr);
    });
    if (absent.empty()) continue;
    report->origin.stopped_early =
        fmt::format("its report ends with the failure of {}, and lacks {} that used to follow, such as {}",
                    runner_spelling(last.path), counted(absent.size(), "case"), runner_spelling(absent.front().path));
    const std::size_t step = 1 + (absent.size() / k_cases_noted);
    for (std::size_t n = 0; n < absent.size(); n += step)
      report->origin.lacks.push_back(absent[absent.size() - 1 - n].path.stable_part());
  }
}

}  // namespace smart_tests
