#include "execute/agent.h"

#include <filesystem>

#include "base/error.h"
#include "cli/command.h"
#include "system/environment.h"

namespace smart_tests {
namespace {

int run(Context& context) {
  if (context.dry_run()) throw Error("an agent cannot do a dry run");
  if (context.is_client() && context.key().empty()) throw Error("an agent needs SMART_TESTS_TOKEN");
  const std::string cache =
      environment("XDG_CACHE_HOME").empty() ? environment("HOME") + "/.cache" : environment("XDG_CACHE_HOME");
  serve_as_agent(context, std::filesystem::absolute(
                              context.arguments().value("--work-dir").value_or(cache + "/smart-tests/agent")));
  return 0;
}

}  // namespace

Command agent_command() {
  return {.name = "agent",
          .help = "Run the tests of triggered runs, with the commands in this checkout's settings",
          .options = {{"--test-suite", "NAME", "Take only this suite's runs; repeatable"},
                      {"--work-dir", "DIR", "Where it keeps its own clone (~/.cache/smart-tests/agent)"},
                      {"--lease", "SECONDS", "After so long a silence its run goes to another agent (30)"},
                      {"--once", "", "Exit after one run"}},
          .run = run};
}

}  // namespace smart_tests
