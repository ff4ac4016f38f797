#include "base/error.h"
#include "cli/command.h"
#include "execute/context.h"
#include "system/console.h"

namespace smart_tests {
namespace {

int point(Context& context, const std::string& alias) {
  const std::string build = context.arguments().required("--build");
  check_build_name(alias);
  context.audit([&] { return alias_requests(alias, build); });
  if (!context.dry_run()) context.service().recording.set_alias(alias, build);
  say(fmt::format("{} {} for build {}", context.recorded(), alias, build));
  return 0;
}

}  // namespace

Command update_alias_command() {
  return {.name = "alias",
          .help = "Point a movable name at a build",
          .options = {{"--alias", "NAME", "The name (required)"}, {"--build", "NAME", "The build (required)"}},
          .run = [](Context& context) { return point(context, context.arguments().required("--alias")); }};
}

Command record_deployment_command() {
  return {.name = "deployment",
          .help = "Note which build of a service runs in an environment",
          .options = {{"--build", "NAME", "The build (required)"},
                      {"--environment", "NAME", "Such as staging (required)"},
                      {"--service", "NAME", "The service (required)"}},
          .run = [](Context& context) {
            return point(context, fmt::format("deployment:{}:{}", context.arguments().required("--environment"),
                                              context.arguments().required("--service")));
          }};
}

}  // namespace smart_tests
