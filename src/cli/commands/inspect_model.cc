#include <nlohmann/json.hpp>

#include "base/text.h"
#include "cli/command.h"
#include "cli/output/rehearsal_table.h"
#include "cli/output/table.h"
#include "domain/json.h"
#include "execute/context.h"
#include "system/console.h"

namespace smart_tests {
namespace {

Json json_of(const RehearsalReport& report) {
  Json kinds = Json::object();
  for (std::size_t kind = 0; kind < std::min(k_fault_kinds, report.breaking.size()); ++kind)
    kinds[fault_kind_name(static_cast<FaultKind>(kind))] = report.breaking[kind];
  Json promises = Json::array();
  for (const auto& promise : report.promises) {
    const bool has_cut = promise.faults > 0;
    promises.push_back({{"promised", promise.confidence},
                        {"faults_needed", promise.faults_needed},
                        {"faults", promise.faults},
                        {"test_time_share", has_cut ? Json(promise.work_share) : Json()},
                        {"elapsed_seconds", has_cut ? Json(seconds_of(promise.elapsed)) : Json()},
                        {"real_breaks", promise.real_breaks},
                        {"real_misses", promise.real_misses},
                        {"replaced", promise.is_replaced}});
  }
  return {{"time", format_timestamp(report.time)},
          {"age", report.age},
          {"tried", report.tried},
          {"breaking", std::move(kinds)},
          {"traced", report.is_traced},
          {"powers",
           {{"traces", report.powers.execution}, {"text", report.powers.similarity}, {"fitted_on", report.fitted_on}}},
          {"confidence", std::move(promises)}};
}

Json json_of(const ModelReport& report) {
  Json weights = Json::array();
  for (const auto& [evidence, share] : report.weights) weights.push_back({{"evidence", evidence}, {"share", share}});
  Json promises = Json::array();
  for (const auto& promise : report.promises) {
    promises.push_back({{"promised", promise.confidence},
                        {"breaks_needed", promise.breaks_needed},
                        {"judged", promise.judged},
                        {"caught", promise.caught},
                        {"aim", promise.aim}});
  }
  return {{"suite", report.suite},
          {"training_cutoff_test_session_id", report.last_session},
          {"builds", report.builds},
          {"tests", report.tests},
          {"full_runs", report.full_runs},
          {"failing_runs", report.failing_runs},
          {"breaks", report.breaks},
          {"fitted_on", report.fitted_on},
          {"next_fit_at", report.next_fit_at},
          {"fits_adopted", report.fits_adopted},
          {"fits_rejected", report.fits_rejected},
          {"evidence", std::move(weights)},
          {"confidence", std::move(promises)},
          {"rehearsals", report.rehearsals ? json_of(*report.rehearsals) : Json()}};
}

std::string achieved(const ModelReport::Promise& promise, std::size_t breaks) {
  if (breaks < promise.breaks_needed)
    return "untrained: needs " + counted(promise.breaks_needed - breaks, "more break");
  if (promise.judged == 0) return "no break since it was trained";
  const double share = static_cast<double>(promise.caught) / static_cast<double>(promise.judged);
  return fmt::format(
      "{:.1f}% ({} of {}){}", 100 * share, promise.caught, counted(promise.judged, "break"),
      promise.aim > promise.confidence ? fmt::format(", now widened to aim at {:.1f}%", 100 * promise.aim) : "");
}

std::string tables_of(const ModelReport& report) {
  std::string text = markdown_table(
      {{"Metadata", "Value"},
       {"Test suite", report.suite},
       {"Training Cutoff Test Session ID", std::to_string(report.last_session)},
       {"Seen", fmt::format("{}, {}, {}", counted(report.builds, "build"), counted(report.tests, "test"),
                            counted(report.failing_runs, "failing run"))},
       {"Breaks to calibrate on", std::to_string(report.breaks)},
       {"Model", report.fitted_on == 0 ? "the built-in prior"
                                       : "the prior, refitted on " + counted(report.fitted_on, "failing run")},
       {"Refits", fmt::format("{} adopted, {} rejected; next after {} failing runs in all", report.fits_adopted,
                              report.fits_rejected, report.next_fit_at)}});
  TableRows weights{{"What set failing tests apart", "Share"}};
  for (const auto& [evidence, share] : report.weights)
    weights.push_back({evidence, fmt::format("{:.0f}%", 100 * share)});
  if (weights.size() > 1) text += "\n" + markdown_table(std::move(weights));
  TableRows promises{{"Promised", "Achieved on full runs"}};
  for (const auto& promise : report.promises)
    promises.push_back({format_percent(promise.confidence), achieved(promise, report.breaks)});
  text += "\n" + markdown_table(std::move(promises));
  return report.rehearsals ? text + "\n" + rehearsal_table(*report.rehearsals) : text;
}

int run(Context& context) {
  const Arguments& arguments = context.arguments();
  context.audit(model_requests);
  const auto reports = context.service().health.inspect_models({.suite = arguments.value("--test-suite"),
                                                                .rules = context.settings().rules,
                                                                .suite_rules = context.settings().suites});
  if (reports.empty()) throw Error("no results are recorded yet, so there is only the built-in prior");
  if (arguments.has("--json")) {
    Json suites = Json::array();
    for (const auto& report : reports) suites.push_back(json_of(report));
    const Json all{{"training_cutoff_test_session_id", reports.front().last_session}, {"suites", std::move(suites)}};
    print(json_text(all, 2) + "\n");
    return 0;
  }
  for (const auto& report : reports) print((&report == reports.data() ? "" : "\n") + tables_of(report));
  return 0;
}

}  // namespace

Command inspect_model_command() {
  return {.name = "model",
          .help = "Show what the model has seen, what it goes by, and promised against achieved confidence",
          .options = {{"--test-suite", "NAME", "Only this suite"}, {"--json", "", "Print JSON in place of tables"}},
          .run = run};
}

}  // namespace smart_tests
