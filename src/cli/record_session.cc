#include "checkout/change_under_test.h"
#include "cli/command.h"
#include "cli/context.h"
#include "cli/values.h"
#include "system/console.h"

namespace smart_tests {
namespace {

int run(Context& context) {
  const Arguments& arguments = context.arguments();
  arguments.forbid_with("--build", {"--no-build"});
  const bool has_build = !arguments.has("--no-build");
  if (has_build && !arguments.has("--build")) throw Error("--build is required, or --no-build");
  NewSession request{.session = {.suite = arguments.required("--test-suite"),
                                 .links = links_with(context.ci().links, pairs_of(arguments, "--link")),
                                 .observation = arguments.has("--observation"),
                                 .build = {.name = has_build ? arguments.required("--build") : ""}},
                     .timestamp = timestamp_of(arguments)};
  Session& session = request.session;
  for (const auto& [key, value] : pairs_of(arguments, "--flavor")) session.flavors[key] = value;
  if (has_build) about("--build", [&] { check_build_name(session.build.name); });

  context.audit([&] { return session_requests(request); });
  if (context.dry_run()) {
    print(session_text({.build = has_build ? session.build.name : std::string(k_nameless_build)}));
    return 0;
  }
  // Worked out now, because a session that only records results is still scored by its change.
  if (has_build) session.build = context.service().find_build(session.build.name);
  session.change = context.with_relevance(
      change_under_test(context.workspace(), session.build, has_build ? context.range_rules(session) : RangeRules()),
      {});
  print(session_text(context.service().record_session(request)));
  return 0;
}

}  // namespace

Command record_session_command() {
  return {.name = "session",
          .help = "Start one run of a test suite, and print its name",
          .options = {{"--test-suite", "NAME", "History is kept for each suite (required)"},
                      {"--build", "NAME", "The build under test"},
                      {"--no-build", "", "Record results without a build"},
                      {"--flavor", "KEY=VALUE", "The environment, such as os=linux; repeatable"},
                      {"--observation", "", "Run everything, and only note what would have been selected"},
                      {"--link", "TITLE=URL", "A link to keep with it; repeatable"},
                      {"--timestamp", "TIME", "When it ran, for recording the past"}},
          .run = run,
          .not_built = {"--session-name", "--lineage", "--save-file", "--no-save-file"}};
}

}  // namespace smart_tests
