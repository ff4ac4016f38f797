#include <deque>
#include <nlohmann/json.hpp>

#include "base/sorted.h"
#include "base/text.h"
#include "checkout/subject_repository.h"
#include "cli/command.h"
#include "cli/history_input.h"
#include "cli/output/evaluation_report.h"
#include "cli/output/rehearsal_table.h"
#include "cli/values.h"
#include "domain/json.h"
#include "predict/model.h"
#include "replay/build_feed.h"
#include "system/console.h"
#include "system/files.h"
#include "system/progress.h"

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

Forest prior_of(const Arguments& arguments) {
  const auto path = arguments.value("--prior");
  if (!path) return built_in_prior();
  const std::string text = read_text(*path);
  return about(*path, [&] { return Forest::parse(text); });
}

void read_store(Context& context, const std::string& suite, const std::function<void(SessionRecord, Spellings)>& take) {
  const auto sessions = static_cast<double>(context.service().health.count_sessions(suite));
  Progress progress("Replaying " + suite);
  double done = 0;
  context.service().admin.export_sessions({.suite = suite, .details = false}, [&](SessionRecord record) {
    progress.show(++done / sessions);
    take(std::move(record), {});
  });
}

int run(Context& context) {
  const Arguments& arguments = context.arguments();
  if (arguments.positionals.size() > 1)
    throw Error("`evaluate` replays one file, not {}", arguments.positionals.size());
  const bool from_store = arguments.positionals.empty();
  const Feedback feedback =
      choice_of(arguments, "--feedback", {"full", "selected"}) == "full" ? Feedback::full : Feedback::selected;
  const auto suite = from_store ? suite_of_store(context) : arguments.value("--test-suite");
  const Forest prior = prior_of(arguments);
  auto source = arguments.parsed("--source", [](const std::string& directory) { return SubjectRepository(directory); });
  // A history file may come from any project, so this repository's settings apply only if the suite is known.
  Replay replay(goal_of(arguments), suite ? context.settings().rules_for(*suite) : Rules(), feedback, prior);

  std::optional<LineWriter> plans;
  if (const auto path = arguments.value("--plans")) plans.emplace(*path);
  std::deque<Spellings> waiting;  // One entry for each session that has been read but not yet planned.
  BuildFeed feed([&](std::vector<SessionRecord>& build, const Granularity& granularity) {
    for (const auto& subset : replay.play(build, granularity)) {
      const Plan& plan = *subset.plan;
      if (plans) {
        plans->write(json_text({{"order", names_of(plan, plan.all(), waiting.front())},
                                {"selected", names_of(plan, subset.handed, waiting.front())}}));
      }
      waiting.pop_front();
    }
  });
  std::size_t with_source = 0;
  const auto take = [&](SessionRecord record, Spellings spellings) {
    if (source && source->read_source_of(record)) ++with_source;
    waiting.push_back(std::move(spellings));
    feed.add(std::move(record));
  };
  if (from_store) read_store(context, suite.value_or(""), take);
  if (!from_store) read_history(arguments.positionals.front(), suite, take);
  feed.finish();

  const Scorecard& card = replay.scorecard();
  if (card.sessions == 0) throw Error("there are no sessions to replay");
  if (source && with_source == 0) throw Error("--source: it has the commits of no session with a known change");
  if (source) say(fmt::format("Read the source of {} of {}", with_source, counted(card.sessions, "session")));
  if (plans) plans->commit();
  print(evaluation_report(card, feedback));
  const auto rehearsals =
      from_store && suite ? context.service().selection.rehearsal_report(*suite, context.settings().rules_for(*suite))
                          : std::nullopt;
  if (rehearsals)
    print("\nThe figures above are of real builds alone, replayed without the rehearsals of `calibrate`.\n" +
          rehearsal_table(*rehearsals));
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
          {"--source", "REPO", "Read the source at each session's commit from this Git repository"},
          {"--prior", "FILE", "Use this prior, from `train`, in place of the built-in one"},
          {"--plans", "FILE", "Write each session's order and selection as a line of JSON"}});
  return command;
}

}  // namespace smart_tests
