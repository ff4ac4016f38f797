#include "base/error.h"
#include "cli/command.h"
#include "execute/context.h"
#include "server/team_server.h"
#include "service/databases.h"
#include "service/lookup.h"
#include "system/console.h"

namespace smart_tests {
namespace {

int run(Context& context) {
  if (context.is_client()) {
    say("The history is on your server. Sign in there with your token:");
    print(context.dashboard_url() + "/\n");
    return 0;
  }
  const std::int64_t port = context.arguments().parsed("--port", parse_positive).value_or(0);
  if (port > 65535) throw Error("--port: the most is 65535");
  const std::string workspace = context.arguments().value("--workspace").value_or(k_embedded_workspace_name);
  const LocalAccess access{.workspace = workspace,
                           .workspace_id = open_workspace(context.database(), workspace)->workspace(),
                           .code = new_uid() + new_uid(),
                           .rules_for = [root = context.workspace().root](const std::string& suite) -> Rules {
                             return load_settings(root).rules_for(suite);
                           }};
  run_local_dashboard({.host = "127.0.0.1", .port = std::to_string(port)}, context.database(), access,
                      [&](const std::string& url) {
                        say("Open this link, which signs in one browser, once. Ctrl-C stops the dashboard.");
                        print(fmt::format("{}/sign-in?code={}\n", url, access.code));
                      });
  return 0;
}

}  // namespace

Command ui_command() {
  return {.name = "ui",
          .help = "Open the dashboard on this machine's store",
          .options = {{"--port", "PORT", "On 127.0.0.1 (a free one)"},
                      database_option(),
                      {"--workspace", "ORG/NAME", "The workspace (local/default)"}},
          .run = run};
}

}  // namespace smart_tests
