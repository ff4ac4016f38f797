#include "base/error.h"
#include "cli/command.h"
#include "execute/context.h"
#include "service/databases.h"
#include "system/console.h"

namespace smart_tests {
namespace {

int run(Context& context) {
  const auto& files = context.arguments().positionals;
  if (files.size() != 1) throw Error("name one file to write");
  if (context.dry_run()) return 0;
  back_up(context.database(), files.front());
  say(fmt::format("Wrote {}; to restore it, stop the server and put it in place of the store", files.front()));
  return 0;
}

}  // namespace

Command backup_command() {
  return {.name = "backup",
          .help = "Copy an SQLite store, with all its workspaces and tokens, even while it is in use",
          .options = {database_option()},
          .positionals = "FILE",
          .run = run};
}

}  // namespace smart_tests
