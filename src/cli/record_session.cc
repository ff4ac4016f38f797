#include "cli/record_session.h"

#include "base/error.h"
#include "base/sorted.h"
#include "checkout/change_under_test.h"
#include "cli/command.h"
#include "cli/context.h"
#include "cli/source_maps.h"
#include "cli/values.h"
#include "system/console.h"

namespace smart_tests {
namespace {

int run(Context& context) {
  const Arguments& arguments = context.arguments();
  arguments.forbid_with("--build", {"--no-build"});
  if (!arguments.has("--no-build") && !arguments.has("--build")) throw Error("--build is required, or --no-build");
  print(session_text(start_session(context, arguments.has("--build") ? arguments.required("--build") : "",
                                   arguments.required("--test-suite"))));
  return 0;
}

}  // namespace

std::vector<OptionSpec> session_options() {
  return {{"--flavor", "KEY=VALUE", "The environment, such as os=linux; repeatable"},
          {"--observation", "", "Run everything, and only note what would have been selected"},
          {"--link", "TITLE=URL", "A link to keep with it; repeatable"}};
}

SessionName start_session(Context& context, const std::string& build, const std::string& suite) {
  const Arguments& arguments = context.arguments();
  NewSession request{.session = {.suite = suite,
                                 .links = links_with(context.ci().links, pairs_of(arguments, "--link")),
                                 .observation = arguments.has("--observation"),
                                 .build = {.name = build}},
                     .timestamp = timestamp_of(arguments)};
  Session& session = request.session;
  for (const auto& [key, value] : pairs_of(arguments, "--flavor")) session.flavors[key] = value;
  if (!build.empty()) about("--build", [&] { check_build_name(build); });
  context.audit([&] { return session_requests(request); });
  if (context.dry_run()) return {.build = build.empty() ? std::string(k_nameless_build) : build};

  // Worked out now, because a session that only records results is still scored by its change.
  try {
    if (!build.empty()) session.build = context.service().find_build(build);
    session.change =
        context.with_relevance(change_under_test(context.workspace(), session.build,
                                                 build.empty() ? RangeRules() : context.range_rules(session)),
                               {});
    refresh_stored_map(context, session);
  } catch (const Outage&) {
    // The server works it out from its commits, once the session reaches it.
    session.change = {};
  }
  return context.service().record_session(request);
}

Command record_session_command() {
  Command command{.name = "session",
                  .help = "Start one run of a test suite, and print its name",
                  .options = {{"--test-suite", "NAME", "History is kept for each suite (required)"},
                              {"--build", "NAME", "The build under test"},
                              {"--no-build", "", "Record results without a build"},
                              {"--timestamp", "TIME", "When it ran, for recording the past"}},
                  .run = run,
                  .not_built = {"--session-name", "--lineage", "--save-file", "--no-save-file"}};
  append(command.options, session_options());
  return command;
}

}  // namespace smart_tests
