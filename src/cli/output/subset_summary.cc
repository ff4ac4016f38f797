#include "cli/output/subset_summary.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/text.h"
#include "cli/values.h"
#include "domain/json.h"
#include "execute/context.h"
#include "system/console.h"
#include "system/files.h"

namespace smart_tests {
namespace {

bool is_fallback(Basis basis) {
  return basis == Basis::untrained || basis == Basis::random_sample;
}

double percent_of(double part, double whole) {
  return whole > 0 ? 100 * part / whole : 100;
}

std::string share_line(const Plan& plan, const TestTotals& part, const TestTotals& all) {
  const Micros time = part.expected;
  const Micros total = all.expected;
  const std::string tests = fmt::format("{} of {} ({:.0f}%)", part.tests, counted(all.tests, "test"),
                                        percent_of(static_cast<double>(part.tests), static_cast<double>(all.tests)));
  if (!plan.has_history || plan.is_untimed) return tests + ", whose time is not known yet";
  return fmt::format("{}, {} of {} expected ({:.0f}%)", tests, format_duration(time), format_duration(total),
                     percent_of(seconds_of(time), seconds_of(total)));
}

void say_field(std::string_view label, std::string_view text) {
  say(fmt::format("  {:<13}{}", label, text));
}

void say_basis(const Selection& selection) {
  switch (selection.basis) {
    case Basis::goal:
    case Basis::traces:
    case Basis::rehearsal:
      return;
    case Basis::untrained:
      say_field("Fallback:", "every test runs: " + selection.explanation);
      return;
    case Basis::random_sample:
      say_field("Fallback:", "this is a random sample: " + selection.explanation);
      return;
    case Basis::learning_run:
      say_field("Full run:", "learning run: " + selection.explanation);
      return;
    case Basis::forced:
    case Basis::run_all_path:
      say_field("Full run:", selection.explanation);
      return;
  }
}

void say_summary(const SubsetAnswer& answer, const Session& session) {
  const Subset& subset = answer.subset;
  const Plan& plan = *subset.plan;
  const Selection& selection = subset.selection;
  const auto [selected, all] = answer.totals();
  if (subset.id != 0)
    say(fmt::format("Subset {} for suite {} of build {}", subset.id, session.suite, session.build.name));
  const bool explained = is_selective(selection.basis) && !selection.explanation.empty();
  if (!plan.strategy.empty()) say_field("Strategy:", plan.strategy);
  say_field("Goal:", subset.goal_text() + (explained ? "; " + selection.explanation : ""));
  if (!plan.change.empty()) say_field("Change:", plan.change);
  say_basis(selection);
  say_field("Selected:", share_line(plan, selected, all));
  if (plan.has_history && !plan.is_untimed && (plan.speed.start > 0 || plan.speed.parallelism > 1) &&
      !subset.policy.observation && !subset.handed.empty() && !answer.ticket && answer.parts.empty()) {
    const bool is_traced = plan.speed.full_run > 0 && !plan.speed.is_untraced;
    say_field("Estimate:", fmt::format("{} on the clock, against {} for all tests{}",
                                       format_duration(plan.expected_elapsed(subset.handed)),
                                       format_duration(all.elapsed), is_traced ? " with tracing" : ""));
  }
  if (subset.policy.observation) say_field("Observation:", "every test runs; the selection is only noted");
  if (subset.bin)
    say_field(fmt::format("Bin {}/{}:", subset.bin->number, subset.bin->count),
              share_line(plan, answer.own_totals(), all));
  if (answer.ticket)
    say_field("Queue:", fmt::format("{}, as its worker {}", answer.ticket->queue, answer.ticket->worker + 1));
  for (const auto& note : answer.notes) say_field("Note:", note);
  if (subset.id != 0) say_field("Details:", fmt::format("smart-tests inspect subset --subset-id {}", subset.id));
}

Json share_json(const TestTotals& totals) {
  return {{"tests", totals.tests},
          {"seconds", seconds_of(totals.expected)},
          {"elapsed_seconds", seconds_of(totals.elapsed)},
          {"new_tests", totals.new_tests}};
}

Json summary_json(const SubsetAnswer& answer, const Session& session) {
  const Subset& subset = answer.subset;
  const Plan& plan = *subset.plan;
  const Selection& selection = subset.selection;
  const auto [selected, all] = answer.totals();
  Json bin;
  if (subset.bin) {
    bin = {{"number", subset.bin->number}, {"count", subset.bin->count}};
    bin.update(share_json(answer.own_totals()));
  }
  const Json fallback{{"mode", selection.basis == Basis::untrained ? "run-all" : "random-sample"},
                      {"reason", selection.explanation}};
  return {{"subset_id", subset.id},
          {"session", session.id == 0 ? Json() : Json(session_text({.build = session.build.name, .id = session.id}))},
          {"suite", session.suite},
          {"goal", subset.goal_text()},
          {"strategy", plan.strategy.empty() ? Json() : Json(plan.strategy)},
          {"unmapped_files", plan.unmapped},
          {"change", {{"known", plan.change_known}, {"description", plan.change}}},
          {"basis", basis_name(selection.basis)},
          {"explanation", selection.explanation},
          {"fallback", is_fallback(selection.basis) ? fallback : Json()},
          {"observation", subset.policy.observation},
          {"selected", share_json(selected)},
          {"total", share_json(all)},
          {"bin", std::move(bin)},
          {"queue", answer.ticket ? Json(answer.ticket->queue) : Json()},
          {"notes", answer.notes}};
}

}  // namespace

void summarise(const SubsetAnswer& answer, const Session& session, const Context& context) {
  say_summary(answer, session);
  if (context.is_client() && answer.subset.id != 0) say_field("Page:", context.link_to(session.id));
  if (const auto path = context.arguments().value("--summary"))
    write_file(*path, json_text(summary_json(answer, session), 2) + "\n");
}

}  // namespace smart_tests
