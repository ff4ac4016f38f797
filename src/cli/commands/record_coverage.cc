#include "base/error.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/values.h"
#include "domain/runner_names.h"
#include "execute/tracing.h"
#include "runners/trace_log.h"
#include "system/console.h"
#include "system/environment.h"

namespace smart_tests {
namespace {

int run(Context& context) {
  const Arguments& arguments = context.arguments();
  const SessionName session = session_of(arguments);
  if (arguments.positionals.empty()) throw Error("name at least one file of coverage");
  Spelling spelling(context.workspace(), std::nullopt, false);
  StringMap<TestPath> known;
  for (const auto& test : context.service().selection.previous_tests(session, 0))
    known[runner_spelling(test)] = known[test.text()] = test;
  const RawTraces raw =
      read_trace_logs(arguments.positionals, spelling, [&](const std::string& id) { return known[id]; });
  const std::size_t tests = record_traces(context, session, raw, now());
  say(fmt::format("{} the coverage of {}", context.recorded(), counted(tests, "test")));
  return 0;
}

}  // namespace

Command record_coverage_command() {
  return {.name = "coverage",
          .help = "Keep the coverage of each test as its trace",
          .options = {{"--session", "SESSION", "What `record session` printed, or @FILE (required)"}},
          .positionals = "FILE...",
          .run = run};
}

}  // namespace smart_tests
