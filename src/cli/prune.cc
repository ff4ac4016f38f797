#include "base/error.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/context.h"
#include "system/console.h"
#include "system/environment.h"

namespace smart_tests {
namespace {

int run(Context& context) {
  const std::string age = context.arguments().required("--older-than");
  // A bare number would be seconds, which would drop nearly everything.
  if (parse_number(age)) throw Error("--older-than: '{}' needs a unit, such as 90d or 12w", age);
  const Micros length = about("--older-than", [&] { return parse_duration(age); });
  const PruneCounts counts = context.service().prune(now() - (length / 1000), context.dry_run());
  say(fmt::format("{} {} of {}. What was learned from them stays.", context.dry_run() ? "Would drop" : "Dropped",
                  counted(counts.sessions, "session"), counted(counts.builds, "build")));
  return 0;
}

}  // namespace

Command prune_command() {
  return {.name = "prune",
          .help = "Drop the results, output and rankings of old builds, and keep what was learned",
          .options = {{"--older-than", "AGE", "Such as 90d or 12w (required)"},
                      database_option(),
                      {"--workspace", "ORG/NAME", "The workspace in that database (local/default)"}},
          .run = run};
}

}  // namespace smart_tests
