#include "base/error.h"
#include "base/sorted.h"
#include "base/text.h"
#include "checkout/spelling.h"
#include "cli/command.h"
#include "cli/context.h"
#include "cli/subset_output.h"
#include "cli/values.h"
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
  for (const auto& suspect : context.service().flake_suspects(session.id, thoroughness)) {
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
  // Some profiles spell a test so that it matches no other.
  auto known = std::make_shared<Plan>();
  auto others = context.service().previous_tests(session, 0);
  append(others, tests);
  sort_unique(others);
  for (auto& path : others) known->tests.push_back({.path = std::move(path)});
  Spelling spelling(context.workspace(), std::nullopt, false);
  SubsetContext names{.arguments = arguments, .spelling = spelling, .plan = known};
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
