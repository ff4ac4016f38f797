#include "execute/recording.h"

#include "base/text.h"
#include "checkout/change_under_test.h"
#include "checkout/commit_log.h"
#include "execute/checkout_source.h"
#include "system/console.h"

namespace smart_tests {
namespace {

constexpr std::size_t k_commits_at_a_time = 1024;

std::size_t record(Context& context, std::span<const Commit> commits) {
  context.audit([&] { return commit_requests(commits); });
  return context.dry_run() ? commits.size() : context.service().recording.record_commits(commits);
}

void report(Context& context, std::size_t commits) {
  say(fmt::format("{} {}", context.recorded(), counted(commits, "new commit")));
}

}  // namespace

void record_commits(Context& context, std::span<const Commit> commits) {
  report(context, record(context, commits));
}

void collect_commits(Context& context, std::span<const Repository> repositories) try {
  const auto max_days = context.arguments().parsed("--max-days", parse_count).value_or(30);
  std::size_t recorded = 0;
  for (const auto& repository : repositories) {
    const Git git(context.workspace().absolute(repository.folder.value_or("")));
    const auto missing = context.service().recording.missing_commits(recent_commits(git, repository.commit, max_days));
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
  // The next build that reaches the server sends these commits.
  warn(fmt::format("commits are not recorded: {}", outage.what()));
}

SessionName record_session(Context& context, NewSession request) {
  Session& session = request.session;
  const std::string build = session.build.name;
  context.audit([&] { return session_requests(request); });
  if (context.dry_run()) return {.build = build.empty() ? std::string(k_nameless_build) : build};

  // The change is worked out now, because even a session that never asks for a subset is scored by its change.
  try {
    if (!build.empty()) session.build = context.service().recording.find_build(build);
    CheckoutSource source(context);
    session.change =
        source.with_relevance(change_under_test(context.workspace(), session.build,
                                                build.empty() ? RangeRules() : context.range_rules(session)),
                              session.suite, {});
    source.refresh_stored_map(session);
  } catch (const Outage&) {
    // The server will work out the change from the commits that it has, once the session reaches it.
    session.change = {};
    // By then the build's name may stand for other code too, so the session notes its commit.
    if (const auto head = Git(context.workspace().root).commit("HEAD"))
      session.build.repositories = {{.commit = *head}};
  }
  return context.service().recording.record_session(request);
}

}  // namespace smart_tests
