#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/output/markdown.h"
#include "cli/output/table.h"
#include "cli/values.h"
#include "execute/context.h"
#include "health/failure_groups.h"
#include "system/console.h"
#include "system/environment.h"
#include "wire/views.h"

namespace smart_tests {
namespace {

constexpr std::size_t k_most_named = 20;

std::string names_of(std::span<const TestPath> tests) {
  std::string text;
  for (const auto& test : tests.first(std::min(tests.size(), k_most_named)))
    text += quoted_lines(printable(runner_spelling(test)), "   - ", 1);
  return tests.size() > k_most_named ? text + fmt::format("   - and {} more\n", tests.size() - k_most_named) : text;
}

std::string details_of(const Verdict& verdict) {
  std::vector<JudgedCase> actionable;
  std::ranges::copy_if(verdict.failures, std::back_inserter(actionable),
                       [](const JudgedCase& each) { return !each.quarantined; });
  const bool folds = environment_flag("GITHUB_ACTIONS");
  std::string text;
  std::size_t number = 0;
  for (const auto& [message, cases] : group_failures(actionable)) {
    std::vector<TestPath> paths;
    paths.reserve(cases.size());
    for (const JudgedCase* each : cases) paths.push_back(each->path);
    text +=
        "\n" + quoted_lines(message, fmt::format("{}{}. ", folds ? "::group::" : "", ++number), 1) + names_of(paths);
    text += quoted_lines(cases.front()->errors, "   | ", 30) + (folds ? "::endgroup::\n" : "");
  }
  if (!verdict.missing.empty())
    text += fmt::format("\nNo result of {}:\n{}", counted(verdict.missing.size(), "selected test"),
                        names_of(verdict.missing));
  for (const auto& problem : verdict.problems) {
    text += "\n" + quoted_lines(printable(problem.text),
                                problem.kind == Problem::Kind::error ? "Failed, because " : "Incomplete, because ", 1);
  }
  for (const auto& note : verdict.notes) text += "\n" + quoted_lines(printable(note), "Note: ", 1);
  return text;
}

int run(Context& context) {
  const Arguments& arguments = context.arguments();
  arguments.forbid_with("--session", {"--build"});
  if (!arguments.has("--session") && !arguments.has("--build")) throw Error("--session is required, or --build");
  const Verdict verdict = context.service().health.gate(
      arguments.has("--build")
          ? GateQuestion{.build = arguments.required("--build"), .required_suites = context.settings().required_suites}
          : GateQuestion{.session = session_of(arguments).id});
  if (arguments.has("--json")) {
    print(json_text(gate_json(verdict), 2) + "\n");
  } else {
    print(markdown_table({{"Status", "Quarantined (Ignored)", "Actionable Failures"},
                          {std::array{"PASSED", "FAILED", "INCOMPLETE"}.at(static_cast<std::size_t>(verdict.state())),
                           std::to_string(verdict.failures.size() - verdict.actionable()),
                           std::to_string(verdict.actionable())}}) +
          details_of(verdict));
  }
  for (const auto& failure : verdict.failures) {
    if (failure.quarantined) warn(fmt::format("{} failed, and is in quarantine", runner_spelling(failure.path)));
  }
  if (verdict.is_empty()) warn("0 tests selected, so nothing was tested");
  return verdict.passed() ? 0 : 1;
}

}  // namespace

Command gate_command() {
  return {.name = "gate",
          .help = "Exit with 1 unless all that was selected ran, and nothing failed outside quarantine",
          .options = {{"--session", "SESSION", "What `record session` printed, or @FILE"},
                      {"--build", "NAME", "In its place: all sessions and bins of this build"},
                      {"--json", "", "Print JSON in place of a table"}},
          .run = run};
}

}  // namespace smart_tests
