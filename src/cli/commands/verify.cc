#include <sys/utsname.h>

#include "base/error.h"
#include "base/text.h"
#include "base/version.h"
#include "checkout/git.h"
#include "cli/command.h"
#include "execute/context.h"
#include "service/databases.h"
#include "system/console.h"
#include "system/environment.h"

namespace smart_tests {
namespace {

// Returns the proxy's address for printing, without its user name and password.
std::string proxy_of(const Context& context) {
  const std::string proxy =
      environment("https_proxy").empty() ? environment("HTTPS_PROXY") : environment("https_proxy");
  return context.is_client() && !proxy.empty() ? fmt::format("'{}'", after_last(proxy, "@")) : "None";
}

std::string store_of(Context& context) {
  if (context.is_client()) return "on the server";
  const std::string place = context.database();
  // The URL is not printed, because it may hold a password.
  if (is_postgres_url(place)) return "in PostgreSQL";
  return place == store_file(context.workspace().home) ? context.workspace().home : place;
}

int run(Context& context) {
  context.audit(verification_requests);
  WorkspaceInfo info;
  try {
    info = context.service().admin.verify();
  } catch (const AccessDenied& error) {
    complain(error.what());
    return 2;
  }
  context.settings();
  const Workspace& workspace = context.workspace();
  const Git git(workspace.root);
  const auto git_version = git.line({"version"});
  utsname system{};
  uname(&system);
  print(fmt::format(
      "Organization: '{}'\nWorkspace: '{}'\nProxy: {}\nPlatform: '{}-{}-{}'\nPython version: None\nJava command: "
      "None\n"
      "smart-tests version: '{}'\nGit version: {}\nStore: '{}'\n",
      info.organization, info.workspace, proxy_of(context), system.sysname, system.release, system.machine, version(),
      git_version ? fmt::format("'{}'", git_version->substr(std::string_view("git version ").size())) : "None",
      store_of(context)));
  if (!git_version) {
    warn("git is not installed, so changes cannot be worked out");
  } else if (!workspace.in_git) {
    warn("this folder is not in a Git repository: name yours with `record build --source`");
  } else if (git.is_shallow()) {
    warn(
        "this is a shallow clone, so the change under test may be unknown: use `git fetch --unshallow`, or "
        "`fetch-depth: 0` in GitHub Actions");
  }
  print(context.is_client() ? "Verified: the server takes the token.\n" : "Verified: the embedded store is ready.\n");
  return 0;
}

}  // namespace

Command verify_command() {
  return {.name = "verify",
          .help = "Check the store, the settings and Git",
          .run = run,
          .not_built = {"--oidc", "--oidc-fetch-issuer"}};
}

}  // namespace smart_tests
