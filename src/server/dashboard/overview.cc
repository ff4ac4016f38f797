#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "health/rehearsal_words.h"
#include "health/savings.h"
#include "select/confidence.h"
#include "server/dashboard/lists.h"
#include "server/dashboard/page.h"
#include "server/dashboard/trends.h"
#include "server/dashboard/values.h"
#include "service/browsing.h"
#include "service/model_report.h"
#include "service/remarks.h"
#include "service/verdict_lists.h"

namespace smart_tests {
namespace {

// Only full runs show what subsets miss, so the page warns when this many builds have passed without one.
constexpr std::size_t k_max_builds_without_full_run = 50;

Json promises_of(const ModelReport& model) {
  Json rows = Json::array();
  for (const auto& promise : model.promises) {
    Json state = badge("good", "Ready");
    if (static_cast<double>(promise.caught) < promise.confidence * static_cast<double>(promise.judged))
      state = badge("warn", "Behind");
    if (promise.aim > promise.confidence) state = badge("warn", "Widened");
    if (model.breaks < promise.breaks_needed)
      state = badge("quiet", fmt::format("{} of {} breaks", model.breaks, promise.breaks_needed));
    rows.push_back({{"promised", format_percent(promise.confidence)},
                    {"achieved", percent(static_cast<double>(promise.caught), static_cast<double>(promise.judged))},
                    {"caught", promise.caught},
                    {"judged", promise.judged},
                    {"badge", std::move(state)}});
  }
  return rows;
}

Json rehearsals_of(const ModelReport& model) {
  if (!model.rehearsals) return false;
  Json rows = Json::array();
  for (const auto& promise : model.rehearsals->promises) {
    if (promise.faults == 0) continue;
    rows.push_back({{"promised", format_percent(promise.confidence)},
                    {"basis", describe_basis(promise)},
                    {"time", percent(promise.work_share, 1)},
                    {"real", describe_real_breaks(promise)}});
  }
  return {{"faults", describe_faults(*model.rehearsals)}, {"has_rows", !rows.empty()}, {"rows", std::move(rows)}};
}

std::vector<std::string> needs_of(const ModelReport& model) {
  std::vector<std::string> needs;
  const auto untrained = std::ranges::find_if(model.promises, [&](const auto& promise) {
    return promise.confidence >= 0.9 && model.breaks < promise.breaks_needed;
  });
  if (untrained != model.promises.end()) {
    needs.push_back(fmt::format("{} with a new failure, before {} confidence rests on real breaks.",
                                counted(untrained->breaks_needed - model.breaks, "more full run"),
                                format_percent(untrained->confidence)));
  }
  if (model.rehearsals ? model.rehearsals->age >= k_age_to_renew && model.breaks < breaks_needed(0.95)
                       : model.breaks < breaks_needed(0.9))
    needs.emplace_back("Fresh rehearsals until then: call smart-tests calibrate.");
  if (model.builds_since_full_run >= k_max_builds_without_full_run)
    needs.push_back(fmt::format("A full run: the last was {} ago.", counted(model.builds_since_full_run, "build")));
  if (model.fitted_on == 0 && model.next_fit_at > model.failing_runs)
    needs.push_back(counted(model.next_fit_at - model.failing_runs, "more failing run") +
                    ", before it fits trees of its own. Until then the built-in model ranks.");
  return needs;
}

}  // namespace

Page overview_page(Visit& visit) {
  const std::string suite = visit.suite();
  const auto trends = trends_for(visit, visit.period());
  if (!trends && !visit.suites.empty()) throw NotFound("test suite '{}' has no results", suite);
  if (!trends) return {.name = "start", .title = "Overview", .values = {{"origin", visit.request.origin}}};
  const RunTotals& total = trends->total;
  const Rules rules = visit.rules_for(suite);
  const auto sessions = browse_sessions(visit.service, {.suite = suite, .limit = 5});
  const ModelReport model = visit.service
                                .read_after_learning([&](Store store) {
                                  return model_reports(store, {.suite = suite, .rules = rules, .weights = false});
                                })
                                .front();
  const auto& usual = *std::ranges::find(model.promises, 0.9, &ModelReport::Promise::confidence);
  return {.name = "overview",
          .title = "Overview",
          .values = {{"simulate_href", "/simulate"},
                     {"period", describe_period(total.start, trends->before)},
                     {"saved", saving_of(total)},
                     {"saved_share",
                      total.saved > 0 ? percent(seconds_of(total.saved), seconds_of(total.saved + total.spent)) : ""},
                     {"is_estimate", total.saved > 0 && total.estimated != 0},
                     {"test_time", format_recorded_time(total.time)},
                     {"runs", total.runs},
                     {"failing_runs", total.failing_runs},
                     {"flaky_runs", total.flaky_runs},
                     {"usual", percent(static_cast<double>(usual.caught), static_cast<double>(usual.judged))},
                     {"usual_note", usual.judged > 0
                                        ? fmt::format("{} of {} caught", usual.caught, counted(usual.judged, "break"))
                                        : "No break has been judged yet"},
                     {"chart", time_chart(*trends)},
                     {"promises", promises_of(model)},
                     {"rehearsals", rehearsals_of(model)},
                     {"needs", needs_of(model)},
                     {"seen", fmt::format("It has seen {} in {}, and goes by {}.", counted(model.tests, "test"),
                                          counted(model.builds, "build"), counted(model.breaks, "recent break"))},
                     {"sessions", session_rows(sessions)}},
          .by_suite = true,
          .by_period = true,
          .is_live = std::ranges::any_of(sessions, is_under_way, &SessionLine::remark)};
}

}  // namespace smart_tests
