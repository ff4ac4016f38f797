#include "base/error.h"
#include "base/text.h"
#include "cli/command.h"
#include "execute/context.h"
#include "system/console.h"

namespace smart_tests {
namespace {

int run(Context& context) {
  const Arguments& arguments = context.arguments();
  const std::string& action = arguments.command.back();
  WorkspaceSettings settings = context.service().admin.settings();
  if (action == "set" && arguments.positionals.size() != 1) throw Error("name one URL");
  if (action != "show") {
    settings.webhook = action == "set" ? trim(arguments.positionals.front()) : "";
    settings.dashboard_url = arguments.value("--dashboard-url").value_or(context.dashboard_url());
    if (!context.dry_run()) context.service().admin.configure(settings);
  }
  // Only the host is shown, because the rest of the URL is a secret.
  const auto host = after_last(before_first(after_last(before_first(settings.webhook, "?"), "://"), "/"), "@");
  say(settings.webhook.empty() ? "There is no webhook."
                               : fmt::format("The server tells {} of each failed session.", host));
  return 0;
}

}  // namespace

Command webhook_command() {
  return {.name = "webhook",
          .help = "Have the server post failed sessions to Slack, or to whatever reads its form",
          .options = {{"--workspace", "ORG/NAME", "The workspace, on the server's machine"}, database_option()},
          .children = {{.name = "set",
                        .help = "Set the URL",
                        .options = {{"--dashboard-url", "URL", "For links (SMART_TESTS_BASE_URL)"}},
                        .positionals = "URL",
                        .run = run},
                       {.name = "show", .help = "Show its host", .run = run},
                       {.name = "remove", .help = "Stop posting", .run = run}}};
}

}  // namespace smart_tests
