
#include "checkout/commit_log.h"
#include "checkout/repositories.h"
#include "cli/command.h"
#include "execute/recording.h"
#include "system/files.h"

namespace smart_tests {
namespace {

int run(Context& context) {
  const Arguments& arguments = context.arguments();
  if (arguments.value("--executable") == "docker")
    throw Error("--executable docker is not supported: commits are read with git");
  if (const auto file = arguments.value("--import-git-log-output")) {
    const std::string text = read_text(*file);
    record_commits(context, about(*file, [&] { return parse_git_log(text); }));
  } else {
    collect_commits(context, about("--source", [&] {
                      return repositories_at(context.workspace(), ".", arguments.value("--source").value_or("."));
                    }));
  }
  return 0;
}

}  // namespace

Command record_commit_command() {
  return {.name = "commit",
          .help = "Record recent commits: their files, times and hashed addresses",
          .options = {{"--source", "DIR", "The repository (.)"},
                      {"--max-days", "DAYS", "How far back to go (30)"},
                      {"--import-git-log-output", "FILE", "Read `git log --numstat` output in place of a repository"},
                      {"--name", "NAME", ""},
                      {"--executable", "KIND", ""}},
          .run = run};
}

}  // namespace smart_tests
