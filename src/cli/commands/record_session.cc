#include "cli/commands/record_session.h"

#include "base/error.h"
#include "base/sorted.h"
#include "checkout/local_times.h"
#include "cli/command.h"
#include "cli/values.h"
#include "execute/context.h"
#include "execute/recording.h"
#include "system/console.h"

namespace smart_tests {
namespace {

int run(Context& context) {
  const Arguments& arguments = context.arguments();
  arguments.forbid_with("--build", {"--no-build"});
  if (!arguments.has("--no-build") && !arguments.has("--build")) throw Error("--build is required, or --no-build");
  print(session_text(
      open_session(context, {.suite = arguments.required("--test-suite"),
                             .build = {.name = arguments.has("--build") ? arguments.required("--build") : ""}})));
  return 0;
}

}  // namespace

std::vector<OptionSpec> session_options() {
  return {{"--flavor", "KEY=VALUE", "The environment, such as os=linux; repeatable"},
          {"--observation", "", "Run everything, and only note what would have been selected"},
          {"--link", "TITLE=URL", "A link to keep with it; repeatable"}};
}

SessionName start_session(Context& context, Session described) {
  const Arguments& arguments = context.arguments();
  const std::string build = described.build.name;
  NewSession request{.session = std::move(described), .timestamp = timestamp_of(arguments)};
  Session& session = request.session;
  session.links = links_with(context.ci().links, pairs_of(arguments, "--link"));
  session.observation = arguments.has("--observation");
  for (const auto& [key, value] : pairs_of(arguments, "--flavor")) session.flavors[key] = value;
  if (!build.empty()) about("--build", [&] { check_build_name(build); });
  return record_session(context, std::move(request));
}

SessionName open_session(Context& context, Session described) {
  described.job = context.ci().job;
  SessionName name = start_session(context, std::move(described));
  if (!context.dry_run()) LocalTimes(context.workspace()).note_session(name.id);
  return name;
}

Command record_session_command() {
  Command command{.name = "session",
                  .help = "Start one run of a test suite, and print its name",
                  .options = {{"--test-suite", "NAME", "History is kept for each suite (required)"},
                              {"--build", "NAME", "The build under test"},
                              {"--no-build", "", "Record results without a build"},
                              {"--timestamp", "TIME", "When it ran, for recording the past"}},
                  .run = run};
  append(command.options, session_options());
  return command;
}

}  // namespace smart_tests
