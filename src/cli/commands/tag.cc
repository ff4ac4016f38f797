#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/sorted.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/marks.h"
#include "cli/output/table.h"
#include "domain/json.h"
#include "domain/tags.h"
#include "execute/context.h"
#include "system/console.h"

namespace smart_tests {
namespace {

std::vector<Mark> named_marks(Context& context) {
  const auto& words = context.arguments().positionals;
  if (words.size() < 2) throw Error("name a tag, and then at least one test, file, folder or glob");
  const std::string tag = normal_tag(words.front());
  if (tag == k_quarantine_tag) throw Error("the tag `{}` belongs to the `quarantine` command", tag);
  return marks_for(context, tag, std::span(words).subspan(1));
}

int add(Context& context) {
  const auto marks = named_marks(context);
  if (!context.dry_run()) context.service().health.put_marks(marks);
  say(fmt::format("{} {} to {}", context.dry_run() ? "Would add" : "Added", marks.front().tag,
                  counted(marks.size(), "pattern")));
  return 0;
}

int remove(Context& context) {
  const auto marks = named_marks(context);
  if (!context.dry_run()) context.service().health.remove_marks(marks);
  say(fmt::format("{} {} from {}", context.dry_run() ? "Would remove" : "Removed", marks.front().tag,
                  counted(marks.size(), "pattern")));
  return 0;
}

int list(Context& context) {
  const auto only = context.arguments().value("--test-suite");
  TableRows rows;
  for (const auto& mark : context.service().health.marks()) {
    if (mark.holds_in(only.value_or(mark.suite))) rows.push_back({mark.tag, mark.test, mark.suite, "command"});
  }
  const auto add_rules = [&](const Rules& rules, const std::string& suite) {
    for (const auto& [tag, patterns] : rules.tags) {
      for (const auto& pattern : patterns) {
        if (!contains(rows, std::vector<std::string>{tag, pattern, "", "settings"}))
          rows.push_back({tag, pattern, suite, "settings"});
      }
    }
  };
  add_rules(context.settings().rules, "");
  for (const auto& [suite, rules] : context.settings().suites) {
    if (only.value_or(suite) == suite) add_rules(rules, suite);
  }
  for (const auto& mark : context.service().health.reported_tags()) {
    if (only.value_or(mark.suite) == mark.suite)
      rows.push_back({mark.tag, runner_spelling(TestPath::parse(mark.test)), mark.suite, "report"});
  }
  std::ranges::sort(rows);
  if (context.arguments().has("--json")) {
    Json tags = Json::array();
    for (const auto& row : rows)
      tags.push_back({{"tag", row[0]}, {"test", row[1]}, {"suite", row[2]}, {"from", row[3]}});
    print(json_text(tags, 2) + "\n");
    return 0;
  }
  rows.insert(rows.begin(), {"Tag", "Tests", "Suite", "From"});
  print(markdown_table(std::move(rows)));
  return 0;
}

}  // namespace

Command tag_command() {
  return {.name = "tag",
          .help = "Label tests, for --tag and --exclude-tag",
          .options = {{"--test-suite", "NAME", "Only in this suite (every suite)"}},
          .children = {
              {.name = "add", .help = "Tag tests, files, folders or globs", .positionals = "TAG TEST...", .run = add},
              {.name = "remove", .help = "Take back what `tag add` did", .positionals = "TAG TEST...", .run = remove},
              {.name = "list",
               .help = "List the tags from commands, settings and reports",
               .options = {{"--json", "", "Print JSON in place of a table"}},
               .run = list}}};
}

}  // namespace smart_tests
