#include "base/error.h"
#include "base/sorted.h"
#include "base/text.h"
#include "checkout/spelling.h"
#include "cli/command.h"
#include "cli/output/subset_output.h"
#include "cli/values.h"
#include "execute/context.h"
#include "runners/profile.h"
#include "system/console.h"

namespace smart_tests {
namespace {

int run(Context& context) {
  const Arguments& arguments = context.arguments();
  const Profile& profile = profile_named(arguments.command.back());
  const std::string level = choice_of(arguments, "--retry-threshold", {"medium", "low", "high"});
  Thoroughness thoroughness = level == "low" ? Thoroughness::low : Thoroughness::medium;
  if (level == "high") thoroughness = Thoroughness::high;
  const SessionName session = session_of(arguments);
  std::vector<TestPath> tests;
  for (const auto& suspect : context.service().health.flake_suspects(session.id, thoroughness)) {
    const TestPath test =
        TestPath::from_canonical(suspect.path.prefix(profile.depth == 0 ? suspect.path.depth() : profile.depth));
    if (!profile.can_select(test))
      throw Error("the {} profile cannot select {}: use the profile that recorded it", profile.name, test.display());
    tests.push_back(test);
    say(fmt::format("{}: {}", runner_spelling(suspect.path), replace_all(lower(suspect.reason), "_", " ")));
  }
  sort_unique(tests);
  if (tests.empty()) {
    say("No test is worth running again");
    return 0;
  }
  // Some profiles need to know the suite's other tests, to print a name that matches none of them.
  auto known = context.service().selection.previous_tests(session, 0);
  append(known, tests);
  sort_unique(known);
  auto plan = std::make_shared<Plan>();
  for (const auto& path : known) plan->tests.push_back({.path = path});
  Spelling spelling(context.workspace(), std::nullopt, false);
  SubsetContext names{.arguments = arguments, .spelling = spelling, .plan = plan, .candidates = known};
  print(profile.format(tests, Use::run, names) + "\n");
  return 0;
}

}  // namespace

Command detect_flakes_command() {
  Command command{.name = "detect-flakes",
                  .help = "Print the tests of a session that are worth running again",
                  .options = {{"--session", "SESSION", "What `record session` printed, or @FILE (required)"},
                              {"--retry-threshold", "LEVEL", "How thorough to be: low, medium or high (medium)"}},
                  .run = run};
  for (const auto& profile : all_profiles())
    command.children.push_back({.name = profile.name, .help = "As `subset " + profile.name + "` prints them"});
  return command;
}

}  // namespace smart_tests
