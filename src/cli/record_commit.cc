#include "cli/record_commit.h"

#include "base/text.h"
#include "checkout/commit_log.h"
#include "checkout/repositories.h"
#include "cli/command.h"
#include "system/console.h"
#include "system/files.h"

namespace smart_tests {
namespace {

constexpr std::size_t k_commits_at_a_time = 1024;

std::size_t record(Context& context, std::span<const Commit> commits) {
  context.audit([&] { return commit_requests(commits); });
  return context.dry_run() ? commits.size() : context.service().record_commits(commits);
}

void report(Context& context, std::size_t commits) {
  say(fmt::format("{} {}", context.recorded(), counted(commits, "new commit")));
}

int run(Context& context) {
  const Arguments& arguments = context.arguments();
  if (arguments.value("--executable") == "docker")
    throw Error("--executable docker is not supported: commits are read with git");
  if (const auto file = arguments.value("--import-git-log-output")) {
    const std::string text = read_text(*file);
    report(context, record(context, about(*file, [&] { return parse_git_log(text); })));
  } else {
    collect_commits(context, about("--source", [&] {
                      return repositories_at(context.workspace(), ".", arguments.value("--source").value_or("."));
                    }));
  }
  return 0;
}

}  // namespace

void collect_commits(Context& context, std::span<const Repository> repositories) try {
  const auto max_days = context.arguments().parsed("--max-days", parse_count).value_or(30);
  std::size_t recorded = 0;
  for (const auto& repository : repositories) {
    const Git git(context.workspace().absolute(repository.folder.value_or("")));
    const auto missing = context.service().missing_commits(recent_commits(git, max_days));
    for (std::size_t at = 0; at < missing.size(); at += k_commits_at_a_time) {
      std::vector<Commit> commits;
      try {
        commits = read_commits(git, std::span(missing).subspan(at, std::min(k_commits_at_a_time, missing.size() - at)));
      } catch (const Error& error) {
        // A treeless clone cannot list old changes. The build is still worth recording.
        warn(fmt::format("commits are not recorded: {}", error.what()));
        break;
      }
      recorded += record(context, commits);
    }
  }
  report(context, recorded);
} catch (const Outage& outage) {
  // The next build that gets through sends them.
  warn(fmt::format("commits are not recorded: {}", outage.what()));
}

Command record_commit_command() {
  return {.name = "commit",
          .help = "Record recent commits: their files, times and hashed addresses",
          .options = {{"--source", "DIR", "The repository (.)"},
                      {"--max-days", "DAYS", "How far back to go (30)"},
                      {"--import-git-log-output", "FILE", "Read `git log --numstat` output in place of a repository"},
                      {"--name", "NAME", ""},
                      {"--executable", "KIND", ""}},
          .run = run,
          .not_built = {"--scrub-pii"}};
}

}  // namespace smart_tests
