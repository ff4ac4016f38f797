#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/sorted.h"
#include "base/text.h"
#include "cli/command.h"
#include "execute/context.h"
#include "system/console.h"
#include "wire/views.h"

namespace smart_tests {
namespace {

int run(Context& context) {
  const Arguments& arguments = context.arguments();
  const std::string& view = arguments.command.back();
  const ViewParameters parameter = [&](const std::string& name) -> std::string {
    if (name == "include-logs") return arguments.has("--logs") ? "true" : "";
    return arguments.value("--" + name).value_or("");
  };
  Json json;
  if (view == "subsets") {
    json = subsets_view(context.service(), about("--test-session-id", [&] {
                          return parse_positive(arguments.required("--test-session-id"));
                        }));
  } else {
    json = view == "test-results"
               ? results_view(context.service(), parameter)
               : weekly_view(context.service(), health_issue_named(before_first(view, "-tests")), parameter);
  }
  print(json_text(json, 2) + "\n");
  return 0;
}

}  // namespace

Command view_command() {
  const std::vector<OptionSpec> shared{{"--test-path", "TEST", "Only this test"},
                                       {"--test-suite", "NAME", "Only this suite"},
                                       {"--from", "TIME", "The start of the period"},
                                       {"--to", "TIME", "Its end"},
                                       {"--limit", "COUNT", "At most so many, up to 500 (50)"}};
  std::vector<OptionSpec> weekly{{"--year-week", "WEEK", "The last week, such as 2026-W15 (that of the latest run)"},
                                 {"--weeks", "COUNT", "How many weeks, up to 12 (1)"}};
  std::vector<OptionSpec> results{
      {"--status", "STATUS", "passed, failed, skipped or flaky; or success, failure, skip or flake"},
      {"--branch", "NAME", "Only this branch"},
      {"--offset", "COUNT", "Pass over so many"},
      {"--logs", "", "With their output"}};
  append(weekly, shared);
  append(results, shared);
  return {
      .name = "view",
      .help = "Print test health and results as JSON",
      .children = {
          {.name = "flaky-tests", .help = "Tests that failed and then passed, by week", .options = weekly, .run = run},
          {.name = "longest-tests", .help = "Tests by their mean time, by week", .options = weekly, .run = run},
          {.name = "never-failing-tests",
           .help = "Tests with five runs or more and no failure, by week",
           .options = weekly,
           .run = run},
          {.name = "test-results",
           .help = "The results of the test that --test-path names",
           .options = results,
           .run = run},
          {.name = "subsets",
           .help = "The subsets of a session",
           .options = {{"--test-session-id", "ID", "The session (required)"}},
           .run = run}}};
}

}  // namespace smart_tests
