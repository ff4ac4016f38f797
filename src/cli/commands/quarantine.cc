#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/marks.h"
#include "cli/output/table.h"
#include "domain/json.h"
#include "domain/name_search.h"
#include "execute/context.h"
#include "system/console.h"

namespace smart_tests {
namespace {

std::vector<Mark> named_marks(Context& context) {
  if (context.arguments().positionals.empty()) throw Error("name at least one test, file, folder or glob");
  return marks_for(context, k_quarantine_tag, context.arguments().positionals);
}

// A mistyped name would excuse nothing, while its author believes that it does.
void require_known(Context& context, const Mark& mark) {
  const PatternCheck check = context.service().health.check_pattern(mark.suite, mark.test);
  if (check.is_unknown)
    throw Error("no test goes by {}{}", mark.test,
                check.nearest.empty() ? "; for one that has yet to run, add --force" : did_you_mean(check.nearest));
}

int add(Context& context) {
  static_cast<void>(context.arguments().required("--reason"));
  const auto marks = named_marks(context);
  for (const auto& mark : marks) {
    if (!context.arguments().has("--force")) require_known(context, mark);
  }
  const auto before = context.service().health.marks();
  if (!context.dry_run()) context.service().health.put_marks(marks);
  for (const auto& mark : marks) {
    const auto old = std::ranges::find_if(before, [&](const Mark& each) {
      return each.removed_at == 0 &&
             std::tie(each.tag, each.test, each.suite) == std::tie(mark.tag, mark.test, mark.suite);
    });
    say(old != before.end()
            ? fmt::format("{} is in quarantine already, by {}: {}", mark.test, old->by, old->why)
            : fmt::format("{} {}. It still runs, and its own failures are excused from the next run on.",
                          context.dry_run() ? "Would quarantine" : "Quarantined", mark.test));
  }
  return 0;
}

int remove(Context& context) {
  const auto marks = named_marks(context);
  if (!context.dry_run()) context.service().health.remove_marks(marks);
  for (const auto& mark : marks) say(fmt::format("{} {}", context.dry_run() ? "Would release" : "Released", mark.test));
  return 0;
}

int list(Context& context) {
  const Arguments& arguments = context.arguments();
  Json json = Json::array();
  TableRows rows{{"Test", "Suite", "Who", "When", "Why", "Passes", "Released"}};
  for (const auto& mark : context.service().health.marks()) {
    const bool elsewhere = !mark.suite.empty() && mark.suite != arguments.value("--test-suite").value_or(mark.suite);
    if (mark.tag != k_quarantine_tag || elsewhere || (mark.removed_at != 0 && !arguments.has("--all"))) continue;
    const std::string released =
        mark.removed_at == 0 ? "" : fmt::format("{} by {}", format_timestamp(mark.removed_at), mark.removed_by);
    rows.push_back({mark.test, mark.suite, mark.by, format_timestamp(mark.since), mark.why, std::to_string(mark.passes),
                    released});
    json.push_back({{"test", mark.test},
                    {"suite", mark.suite},
                    {"by", mark.by},
                    {"since", format_timestamp(mark.since)},
                    {"reason", mark.why},
                    {"passes", mark.passes},
                    {"released", released.empty() ? Json() : Json(released)}});
  }
  print(arguments.has("--json") ? json_text(json, 2) + "\n" : markdown_table(std::move(rows)));
  return 0;
}

int rule(Context& context) {
  const Arguments& arguments = context.arguments();
  arguments.forbid_with("--off", {"--min-flake-rate"});
  if (arguments.has("--test-suite")) throw Error("the rule is for the whole workspace, and takes no --test-suite");
  WorkspaceSettings settings = context.service().admin.settings();
  if (arguments.has("--off") || arguments.has("--min-flake-rate"))
    settings.quarantine_flake_rate = arguments.parsed("--min-flake-rate", parse_rate);
  settings.passes_to_release = arguments.parsed("--release-after", parse_positive).value_or(settings.passes_to_release);
  if (!context.dry_run()) context.service().admin.configure(settings);
  say(settings.quarantine_flake_rate
          ? fmt::format("A case is quarantined once it has flaked three times, and in {} of its runs.",
                        format_percent(*settings.quarantine_flake_rate))
          : "Tests are quarantined only by hand.");
  say(fmt::format("A test is released after passing in {} in a row.", counted(settings.passes_to_release, "build")));
  return 0;
}

}  // namespace

Command quarantine_command() {
  const OptionSpec by{"--by", "NAME", "Who decides it (the CI system's user, else $USER)"};
  return {.name = "quarantine",
          .help = "Keep a test running, without its failures failing `gate` or `run`",
          .options = {{"--test-suite", "NAME", "Only in this suite (every suite)"},
                      {"--workspace", "ORG/NAME", ""},
                      database_option()},
          .children = {
              {.name = "add",
               .help = "Put tests in quarantine",
               .options = {{"--reason", "TEXT", "Why (required)"},
                           by,
                           {"--force", "", "Accept a name that no known test has"}},
               .positionals = "TEST...",
               .run = add},
              {.name = "remove", .help = "Release tests", .options = {by}, .positionals = "TEST...", .run = remove},
              {.name = "list",
               .help = "List them, with who, when and why",
               .options = {{"--all", "", "Also those that were released"},
                           {"--json", "", "Print JSON in place of a table"}},
               .run = list},
              {.name = "rule",
               .help = "Show or set when tests are quarantined and released by themselves",
               .options = {{"--min-flake-rate", "RATE", "Quarantine cases that flake in this share of their runs"},
                           {"--off", "", "Quarantine only by hand"},
                           {"--release-after", "COUNT", "Passes in a row that release a test (10)"}},
               .run = rule}}};
}

}  // namespace smart_tests
