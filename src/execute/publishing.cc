#include "execute/publishing.h"

#include <algorithm>
#include <set>

#include "base/error.h"
#include "base/text.h"
#include "client/comment_thread.h"
#include "domain/file_finder.h"
#include "domain/test_patterns.h"
#include "execute/context.h"
#include "health/error_text.h"
#include "health/failure_groups.h"
#include "system/console.h"
#include "system/environment.h"
#include "system/files.h"

namespace smart_tests {
namespace {

constexpr std::size_t k_most_annotations = 10;  // GitHub shows no more errors of one step.

std::string variable_or(const char* name, const std::string& otherwise) {
  const std::string value(trim(environment(name)));
  return value.empty() ? otherwise : value;
}

CommentThread github_thread() {
  const std::string token = variable_or("GITHUB_TOKEN", variable_or("GH_TOKEN", ""));
  if (token.empty()) throw AccessDenied("this step has no GITHUB_TOKEN");
  return {.api = variable_or("GITHUB_API_URL", "https://api.github.com"),
          .project = environment("GITHUB_REPOSITORY"),
          .authorization = "Authorization: Bearer " + printable(token),
          .workflow = environment("GITHUB_WORKFLOW")};
}

CommentThread gitlab_thread() {
  const std::string token = variable_or("GITLAB_TOKEN", "");
  return {.host = CommentThread::Host::gitlab,
          .api = environment("CI_API_V4_URL"),
          .project = variable_or("CI_MERGE_REQUEST_PROJECT_ID", environment("CI_PROJECT_ID")),
          .authorization =
              printable(token.empty() ? "JOB-TOKEN: " + environment("CI_JOB_TOKEN") : "PRIVATE-TOKEN: " + token)};
}

void comment(const CiContext& ci, const std::string& markdown) {
  const bool is_github = environment_flag("GITHUB_ACTIONS");
  if (ci.request_number == 0) {
    say("No comment: this job is not for a GitHub pull request or a GitLab merge request.");
    return;
  }
  try {
    CommentThread thread = is_github ? github_thread() : gitlab_thread();
    thread.number = ci.request_number;
    thread.run = parse_integer(ci.run).value_or(0);
    say(keep_comment(thread, markdown));
  } catch (const AccessDenied& error) {
    warn(fmt::format(
        "no comment: {}. {}", error.what(),
        is_github ? "It needs GITHUB_TOKEN with `pull-requests: write`, which a pull request from a fork never has"
                  : "GitLab lets no job's own token write notes, so set GITLAB_TOKEN to one with the scope `api`"));
  } catch (const Error& error) {
    warn(fmt::format("no comment: {}", error.what()));
  }
}

// The line in the test's own file is best, since it is the assertion or the call that failed.
SourceLine place_of(const JudgedCase& failure, FileFinder& files) {
  const std::string own = failure.path.file();
  std::optional<SourceLine> other;
  for (const auto& named : lines_named_in(failure.errors)) {
    const auto file = named.file.contains("node_modules/") || named.file.contains("-packages/")
                          ? std::nullopt
                          : files.find_file(named.file);
    if (!file || !(named.file.ends_with(*file) || file->ends_with(named.file))) continue;
    if (*file == own) return {.file = own, .line = named.line};
    if (!other) other = {.file = *file, .line = named.line};
  }
  return other.value_or(SourceLine{.file = own});
}

std::string as_message(std::string_view text) {
  return replace_all(replace_all(replace_all(text, "%", "%25"), "\r", "%0D"), "\n", "%0A");
}

std::string as_property(std::string_view text) {
  return replace_all(replace_all(as_message(text), ":", "%3A"), ",", "%2C");
}

void annotate(const Workspace& workspace, const Verdict& verdict) {
  // Every error gets an annotation before any gets a second one.
  std::vector<std::pair<std::size_t, const JudgedCase*>> failures;
  for (const auto& group : group_failures(verdict.failures)) {
    for (std::size_t n = 0; n < group.cases.size(); ++n) failures.emplace_back(n, group.cases[n]);
  }
  std::ranges::stable_sort(failures, {}, &decltype(failures)::value_type::first);
  FileFinder files("", {[&] { return workspace.tracked_files(); }});
  std::set<TestPath> annotated;
  for (const auto& [turn, failure] : failures) {
    if (annotated.size() == k_most_annotations) return;
    if (failure->quarantined || !annotated.insert(failure->path).second) continue;
    const SourceLine place = place_of(*failure, files);
    tell_ci_system(fmt::format(
        "::error {}{}title={}::{}%0A{}", place.file.empty() ? "" : "file=" + as_property(place.file) + ",",
        place.line == 0 ? "" : fmt::format("line={},", place.line), as_property(runner_spelling(failure->path)),
        as_message(error_line(failure->errors, failure->path)), as_message(describe(failure->onset))));
  }
}

}  // namespace

void publish(Context& context, const std::string& markdown, const Verdict& verdict) {
  comment(context.ci(), markdown);
  if (!environment_flag("GITHUB_ACTIONS")) return;
  try {
    annotate(context.workspace(), verdict);
    if (const std::string summary = environment("GITHUB_STEP_SUMMARY"); !summary.empty())
      write_file(summary, bytes_if_any(summary) + markdown);
  } catch (const Error& error) {
    warn(error.what());
  }
}

}  // namespace smart_tests
