#include "base/error.h"
#include "cli/command.h"
#include "cli/output/report_json.h"
#include "cli/output/report_markdown.h"
#include "cli/values.h"
#include "execute/context.h"
#include "execute/publishing.h"
#include "system/console.h"

namespace smart_tests {
namespace {

void report_on_session(Context& context) {
  const PublicId session = session_of(context.arguments()).id;
  const SessionReport report = context.service().health.session_report(session);
  const std::string link = context.link_to(session);
  print(context.arguments().has("--json")
            ? json_of(report, link)
            : markdown_of(report, link, context.link_to_build(report.session.build.name)));
}

// The comment of an earlier run must not go on saying "passed" for a build of which nothing is known.
BuildReport report_or_retract(Context& context, const std::string& name) try {
  return context.service().health.build_report({.build = name, .required_suites = context.settings().required_suites});
} catch (const Error& error) {
  if (context.arguments().has("--comment") && !context.dry_run())
    publish(context, markdown_of_unknown_build(name, error.what()), {});
  throw;
}

void report_on_build(Context& context) {
  const Arguments& arguments = context.arguments();
  const std::string name = arguments.required("--build");
  const BuildReport report = report_or_retract(context, name);
  const std::string link = context.link_to_build(name);
  const std::string markdown = markdown_of(report, link, context.dashboard_url());
  print(arguments.has("--json") ? json_of(report, link) : markdown);
  if (arguments.has("--comment") && !context.dry_run()) publish(context, markdown, report.verdict);
}

int run(Context& context) {
  const Arguments& arguments = context.arguments();
  arguments.forbid_with("--session", {"--build", "--comment"});
  if (!arguments.has("--session") && !arguments.has("--build")) throw Error("--build is required, or --session");
  if (arguments.has("--comment") && context.is_client() && context.key().empty()) {
    warn("no comment: this job has no SMART_TESTS_TOKEN, as in a pull request from a fork");
    return 0;
  }
  (arguments.has("--build") ? report_on_build : report_on_session)(context);
  return 0;
}

}  // namespace

Command report_command() {
  return {.name = "report",
          .help = "Describe a build or a session in Markdown: its verdict, failures, jobs and skipped tests",
          .options = {{"--build", "NAME", "All suites, jobs and bins of this build"},
                      {"--session", "SESSION", "In its place: what `record session` printed, or @FILE"},
                      {"--comment", "", "Also keep the build's report in a comment on the pull request"},
                      {"--json", "", "Print JSON in place of Markdown"}},
          .run = run};
}

}  // namespace smart_tests
