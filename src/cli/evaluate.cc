#include <deque>
#include <nlohmann/json.hpp>

#include "base/sorted.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/context.h"
#include "cli/table.h"
#include "cli/values.h"
#include "domain/json.h"
#include "replay/replay.h"
#include "system/console.h"
#include "wire/history_file.h"

namespace smart_tests {
namespace {

using Spellings = HistoryReader::Spellings;

Json names_of(const Plan& plan, const Ranks& ranks, const Spellings& spellings) {
  Json names = Json::array();
  for (const Rank rank : ranks) {
    const auto [first, last] = spellings.equal_range(plan.tests[rank].path);
    if (first == last) names.push_back(history_name(plan.tests[rank].path));
    for (auto spelling = first; spelling != last; ++spelling) names.push_back(spelling->second);
  }
  return names;
}

std::string suite_of_store(Context& context) {
  if (const auto named = context.arguments().value("--test-suite")) return *named;
  const auto suites = context.service().suites();
  if (suites.empty()) throw Error("the store has no sessions to replay: record some, or name a history file");
  if (suites.size() > 1)
    throw Error("the store has several test suites ({}): choose one with --test-suite", join(suites, ", "));
  return suites.front();
}

void replay_file(const std::string& path, const std::optional<std::string>& suite, Replay& replay,
                 std::deque<Spellings>& waiting) {
  HistoryReader reader(path, suite.value_or("default"));
  auto replayed = suite;
  while (auto record = reader.next()) {
    const std::string& own = record->session.suite;
    if (!own.empty() && !replayed) replayed = own;
    if (!own.empty() && own != replayed) {
      if (suite) continue;
      throw Error("{} has several test suites: choose one with --test-suite", path);
    }
    waiting.push_back(reader.take_spellings());
    replay.add(std::move(*record));
  }
}

void print_score(const ReplayScore& score, const Goal& goal) {
  const auto percent = [](double part, double whole) {
    return whole > 0 ? fmt::format("{:.1f}%", 100 * part / whole) : "-";
  };
  print(markdown_table({{"Goal", "Sessions", "Full runs", "Untrained", "Breaks", "Caught", "Test time"},
                        {goal.describe(), std::to_string(score.sessions), std::to_string(score.full_runs),
                         std::to_string(score.untrained_runs), std::to_string(score.breaks),
                         fmt::format("{} ({})", score.caught,
                                     percent(static_cast<double>(score.caught), static_cast<double>(score.breaks))),
                         percent(score.selected_seconds, score.total_seconds)}}));
  say("A break is a full run with a new failure. It is caught if a newly failing test was selected.");
}

int run(Context& context) {
  const Arguments& arguments = context.arguments();
  if (arguments.positionals.size() > 1)
    throw Error("`evaluate` replays one file, not {}", arguments.positionals.size());
  const bool from_store = arguments.positionals.empty();
  const Goal goal = goal_of(arguments);
  const Feedback feedback =
      choice_of(arguments, "--feedback", {"full", "selected"}) == "full" ? Feedback::full : Feedback::selected;
  const auto suite = from_store ? suite_of_store(context) : arguments.value("--test-suite");
  std::optional<LineWriter> plans;
  if (const auto path = arguments.value("--plans")) plans.emplace(*path);

  std::deque<Spellings> waiting;  // Of the sessions that have been read but not yet planned.
  // A file may be any project's, so this repository's settings apply only to a suite that is named.
  Replay replay(goal, suite ? context.settings().rules_for(*suite) : Rules(), feedback,
                [&](const SessionRecord&, const Subset& subset) {
                  const Plan& plan = *subset.plan;
                  if (plans)
                    plans->write(json_text({{"order", names_of(plan, plan.all(), waiting.front())},
                                            {"selected", names_of(plan, subset.handed, waiting.front())}}));
                  waiting.pop_front();
                });
  if (from_store) {
    context.service().export_sessions({.suite = suite, .details = false}, [&](SessionRecord record) {
      waiting.emplace_back();
      replay.add(std::move(record));
    });
  } else {
    replay_file(arguments.positionals.front(), suite, replay, waiting);
  }
  const ReplayScore& score = replay.finish();
  if (score.sessions == 0) throw Error("there are no sessions to replay");
  if (plans) plans->commit();
  print_score(score, goal);
  return 0;
}

}  // namespace

Command evaluate_command() {
  Command command{.name = "evaluate",
                  .help = "Replay a history file, or the store, to see what a goal would have saved and missed",
                  .options = goal_options(),
                  .positionals = "[FILE]",
                  .run = run};
  append(command.options,
         {{"--feedback", "KIND", "Learn from every result (full), or only from selected tests (selected)"},
          {"--test-suite", "NAME", "The suite to replay, with its settings"},
          {"--plans", "FILE", "Write each session's order and selection as a line of JSON"}});
  return command;
}

}  // namespace smart_tests
