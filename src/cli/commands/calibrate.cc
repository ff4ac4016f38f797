#include <re2/re2.h>

#include "base/sorted.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/output/rehearsal_table.h"
#include "cli/values.h"
#include "domain/json.h"
#include "execute/calibration_run.h"
#include "execute/prepared_run.h"
#include "execute/report_loader.h"
#include "system/attached_process.h"
#include "system/console.h"

namespace smart_tests {
namespace {

constexpr double k_advised_confidence = 0.9;

FaultKind parse_fault_kind(std::string_view text) {
  for (std::size_t kind = 0; kind < k_fault_kinds; ++kind) {
    if (fault_kind_name(static_cast<FaultKind>(kind)) == text) return static_cast<FaultKind>(kind);
  }
  throw Error("'{}' is none of without-tests, undone, part and mutation", text);
}

std::string line_to_paste(const Arguments& arguments) {
  std::vector<std::string> words{"smart-tests", "run", arguments.command.back(), "--confidence",
                                 format_percent(k_advised_confidence)};
  if (const auto suite = arguments.value("--test-suite")) append(words, {"--test-suite", *suite});
  if (!arguments.positionals.empty()) words.emplace_back("--");
  append(words, arguments.positionals);
  for (auto& word : words) {
    if (!RE2::FullMatch(word, R"([\w@%+=:,./-]+)")) word = "'" + replace_all(word, "'", R"('\'')") + "'";
  }
  return join(words, " ");
}

std::string advice(const Arguments& arguments, const RehearsalReport& report) {
  const auto promise = std::ranges::find(report.promises, k_advised_confidence, &RehearsalReport::Promise::confidence);
  if (promise == report.promises.end() || (promise->faults == 0 && !promise->is_replaced)) {
    return fmt::format(
        "That is too few for a promise of {}. Call `calibrate` again, with more --time if it ran out of that.\n",
        format_percent(k_advised_confidence));
  }
  return fmt::format(
      "{}Use this for pull requests, and keep a nightly full run:\n\n    {}\n",
      promise->work_share > 0.8 ? "Some faults hid far down the ranking, so the promise saves little as yet. " : "",
      line_to_paste(arguments));
}

// This also refuses a command that `run` would refuse, before anything is copied.
std::string suite_of(Context& context) {
  ScratchFolder scratch;
  return PreparedRun(context, scratch).run.suite;
}

int run(Context& context) {
  const Arguments& arguments = context.arguments();
  const CalibrationOrder order{.suite = suite_of(context),
                               .time = arguments.parsed("--time", parse_duration),
                               .only_kind = arguments.parsed("--faults", parse_fault_kind)};
  calibrate(context, order);
  if (context.dry_run()) return 0;
  const auto report =
      context.service().selection.rehearsal_report(order.suite, context.settings().rules_for(order.suite));
  if (report) print(fmt::format("\n{}\n{}", rehearsal_table(*report), advice(arguments, *report)));
  if (const int signal = Supervisor::signal_received(); signal != 0) return 128 + signal;
  if (!report) throw Error("no fault was rehearsed: the history gives none, or --time has left no room for one");
  return 0;
}

}  // namespace

Command calibrate_command() {
  Command command{
      .name = "calibrate",
      .help = "Rehearse faults from the project's own commits, so that --confidence saves time from the first day",
      .options = {{"--time", "DURATION", "How long to spend (ten full runs, and at least 3 minutes)"},
                  {"--setup", "COMMAND", "A shell command that builds the code, after each checkout"},
                  {"--faults", "KIND", "Only without-tests, undone, part or mutation"},
                  {"--test-suite", "NAME", "The suite, as for `run` (the profile's name)"},
                  namesakes_option()},
      .run = run};
  for (const auto& profile : all_profiles())
    command.children.push_back({.name = profile.name,
                                .help = "The command is as for `run " + profile.name + "`",
                                .positionals = "-- COMMAND..."});
  return command;
}

}  // namespace smart_tests
