#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/output/table.h"
#include "cli/values.h"
#include "domain/json.h"
#include "execute/context.h"
#include "system/console.h"

namespace smart_tests {
namespace {

Json row_json(const HealthRow& row) {
  const TestHealth& test = row.health;
  return {{"test", runner_spelling(row.path)},
          {"test_path", row.path.text()},
          {"suite", row.suite},
          {"runs", test.runs},
          {"failures", test.failures},
          {"flakes", test.flakes},
          {"flake_rate", test.flake_rate()},
          {"flakiness", test.flakiness()},
          {"failing_streak", test.failing_streak},
          {"mean_seconds", seconds_of(test.mean())},
          {"total_seconds", seconds_of(test.total)}};
}

std::string table_of(const HealthList& list) {
  TableRows rows{{"Test", "Suite", "Runs", "Failures", "In a row", "Flakes", "Flake rate", "Flakiness", "Mean time"}};
  for (const auto& [suite, path, test, found] : list.rows) {
    rows.push_back({runner_spelling(path), suite, std::to_string(test.runs), std::to_string(test.failures),
                    std::to_string(test.failing_streak), std::to_string(test.flakes),
                    fmt::format("{:.1f}%", 100 * test.flake_rate()), fmt::format("{:.2f}", test.flakiness()),
                    test.total == 0 ? "–" : format_duration(test.mean())});
  }
  return markdown_table(std::move(rows));
}

int run(Context& context) {
  const Arguments& arguments = context.arguments();
  HealthQuestion question{.suite = arguments.value("--test-suite"),
                          .period = period_of(arguments),
                          .limit = static_cast<std::size_t>(arguments.parsed("--limit", parse_positive).value_or(10))};
  const auto names = arguments.positionals.empty()
                         ? std::vector<std::string>(k_health_issue_names.begin(), k_health_issue_names.end())
                         : arguments.positionals;
  Json json;
  std::string text;
  for (const auto& name : names) {
    question.issue = health_issue_named(name);
    const HealthList list = context.service().health.test_health(question);
    const std::size_t count = list.counts.at(static_cast<std::size_t>(question.issue));
    if (text.empty())
      text = list.latest_run ? describe_period(list.from, list.before) + "\n" : "No results have been recorded yet.\n";
    text += fmt::format("\n{}: {}\n", name, counted(count, "test")) + (list.rows.empty() ? "" : "\n" + table_of(list));
    json[name] = {{"count", count}, {"tests", Json::array()}};
    for (const auto& row : list.rows) json[name]["tests"].push_back(row_json(row));
  }
  print(arguments.has("--json") ? json_text(json, 2) + "\n" : text);
  return 0;
}

}  // namespace

Command health_command() {
  return {.name = "health",
          .help = "List the flaky, broken, most-failing, longest and never-failing tests",
          .options = {{"--test-suite", "NAME", "Only this suite"},
                      {"--days", "DAYS", "How far back from the latest run (30)"},
                      {"--month", "YYYY-MM", "In its place: a calendar month, in UTC"},
                      {"--limit", "COUNT", "Tests in each list (10)"},
                      {"--json", "", "Print JSON in place of tables"}},
          .positionals = "[LIST...]",
          .run = run};
}

}  // namespace smart_tests
