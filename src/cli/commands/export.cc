#include "base/text.h"
#include "cli/command.h"
#include "execute/context.h"
#include "system/console.h"
#include "wire/history_file.h"

namespace smart_tests {
namespace {

int run(Context& context) {
  const Arguments& arguments = context.arguments();
  if (arguments.positionals.size() > 1) throw Error("`export` writes one file, not {}", arguments.positionals.size());
  HistoryWriter writer(arguments.positionals.empty() ? "-" : arguments.positionals.front());
  std::size_t sessions = 0;
  context.service().admin.export_sessions(
      {.build = arguments.value("--build"), .suite = arguments.value("--test-suite")},
      [&](const SessionRecord& record) {
        writer.write(record);
        if (!record.session.uid.empty()) ++sessions;
      });
  writer.commit();
  say(fmt::format("Exported {}", counted(sessions, "session")));
  return 0;
}

}  // namespace

Command export_command() {
  return {.name = "export",
          .help = "Write the store as a history file: to standard output, or to FILE (gzip if it ends in .gz)",
          .options = {{"--build", "NAME", "Only this build"},
                      {"--test-suite", "NAME", "Only this suite"},
                      database_option(),
                      {"--workspace", "ORG/NAME", "The workspace in that database (local/default)"}},
          .positionals = "[FILE]",
          .run = run};
}

}  // namespace smart_tests
