#include <sys/utsname.h>

#include "base/version.h"
#include "checkout/git.h"
#include "cli/command.h"
#include "cli/context.h"
#include "system/console.h"

namespace smart_tests {
namespace {

int run(Context& context) {
  context.audit(verification_requests);
  const WorkspaceInfo info = context.service().verify();
  context.settings();
  const Workspace& workspace = context.workspace();
  const Git git(workspace.root);
  const auto git_version = git.line({"version"});
  utsname system{};
  uname(&system);
  print(fmt::format(
      "Organization: '{}'\nWorkspace: '{}'\nProxy: None\nPlatform: '{}-{}-{}'\nPython version: None\nJava command: "
      "None\n"
      "smart-tests version: '{}'\nGit version: {}\nStore: '{}'\n",
      info.organization, info.workspace, system.sysname, system.release, system.machine, version(),
      git_version ? fmt::format("'{}'", git_version->substr(std::string_view("git version ").size())) : "None",
      workspace.home));
  if (!git_version) {
    warn("git is not installed, so changes cannot be worked out");
  } else if (!workspace.in_git) {
    warn("this folder is not in a Git repository: name yours with `record build --source`");
  } else if (git.is_shallow()) {
    warn(
        "this is a shallow clone, so the change under test may be unknown: use `git fetch --unshallow`, or "
        "`fetch-depth: 0` in GitHub Actions");
  }
  print("Verified: the embedded store is ready.\n");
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
