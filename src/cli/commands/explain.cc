#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/sorted.h"
#include "base/text.h"
#include "checkout/git.h"
#include "cli/command.h"
#include "cli/marks.h"
#include "cli/values.h"
#include "domain/json.h"
#include "domain/test_patterns.h"
#include "execute/context.h"
#include "system/console.h"
#include "system/files.h"

namespace smart_tests {
namespace {

// No source reaches the store, so the function's name has to come from this checkout, if it has the code that ran.
std::string edited_source(Context& context, const Session& session, const Explanation& test) {
  const Workspace& workspace = context.workspace();
  const Build& build = session.build;
  if (test.edited_line == 0 || !workspace.in_git || build.repositories.empty()) return "";
  const std::string path = workspace.absolute(test.edited_file);
  std::string text;
  if (!sorted_contains(build.edits.paths, test.edited_file)) {
    const std::string object = build.repositories.front().commit + ":" + test.edited_file;
    text = Git(workspace.root).run({"cat-file", "blob", "--end-of-options", object}).output;
  } else if (is_file(path) && modified_at(path) <= session.started_at) {
    text = bytes_if_any(path);
  }
  const auto lines = lines_of(text);
  return test.edited_line <= lines.size() ? std::string(trim(lines[test.edited_line - 1]).substr(0, 200)) : "";
}

std::string field(std::string_view label, std::string_view text) {
  return text.empty() ? "" : fmt::format("  {:<10}{}\n", label, printable(text));
}

std::string text_of(Context& context, const Explanations& answer, const Explanation& test) {
  const SelectionSummary& summary = answer.summary;
  std::string text = "\n" + safe_for_ci_log(runner_spelling(test.test)) + "\n";
  text +=
      field(test.is_selected ? "Selected:" : "Skipped:",
            (summary.is_observed && !test.is_selected ? "only on paper, in observation mode; " : "") + test.decision);
  text += field("Rank:", fmt::format("{} of {}{}", test.rank, summary.total,
                                     test.expected ? ", expected to take " + format_duration(*test.expected) : ""));
  text += field("Evidence:", test.ranking);
  for (const auto& link : test.links) text += field(&link == test.links.data() ? "Links:" : "", link);
  if (const std::string source = edited_source(context, answer.session, test); !source.empty())
    text += field("Edit in:", fmt::format("{}:{}: {}", test.edited_file, test.edited_line, source));
  return text + field("Worker:", test.worker);
}

std::string text_of(Context& context, const Explanations& answer) {
  const SelectionSummary& summary = answer.summary;
  std::string text = printable(fmt::format("Subset {} for suite {} of build {}", answer.subset, answer.session.suite,
                                           answer.session.build.name)) +
                     "\n";
  text += field("Branch:", answer.session.build.branch) + field("Flavor:", flavor_label(answer.session.flavors));
  text += field("Goal:",
                fmt::format("{}, which took {} of {}", summary.goal, summary.selected, counted(summary.total, "test")));
  text += field("Change:", answer.session.change.description) + field("Fallback:", summary.fallback) +
          field("Note:", summary.remark);
  for (const auto& test : answer.tests) text += text_of(context, answer, test);
  if (answer.matches > answer.tests.size())
    text += fmt::format("\nAnd {} of that name.\n", counted(answer.matches - answer.tests.size(), "more test"));
  return text;
}

Json json_of(const Explanations& answer) {
  Json json{{"subset_id", answer.subset},  {"suite", answer.session.suite}, {"build", answer.session.build.name},
            {"goal", answer.summary.goal}, {"total", answer.summary.total}, {"matches", answer.matches}};
  for (const auto& test : answer.tests) {
    json["tests"].push_back({{"test", runner_spelling(test.test)},
                             {"selected", test.is_selected},
                             {"reason", test.decision},
                             {"rank", test.rank},
                             {"expected_seconds", test.expected ? Json(seconds_of(*test.expected)) : Json()},
                             {"evidence", test.ranking},
                             {"links", test.links},
                             {"worker", test.worker.empty() ? Json() : Json(test.worker)}});
  }
  return json;
}

// A team's store has everyone's subsets, and people ask about their own.
std::string own_branch(Context& context) {
  if (!context.ci().branch.empty() || !context.workspace().in_git) return context.ci().branch;
  return std::string(trim(Git(context.workspace().root).run({"branch", "--show-current"}).output));
}

int run(Context& context) {
  const Arguments& arguments = context.arguments();
  if (arguments.positionals.size() != 1) throw Error("name one test, or a part of its name");
  arguments.forbid_with("--subset-id", {"--test-suite", "--build"});
  const Explanations answer =
      context.service().health.explain({.test = pattern_here(context, arguments.positionals.front()),
                                        .subset = arguments.parsed("--subset-id", parse_subset_id),
                                        .suite = arguments.value("--test-suite").value_or(""),
                                        .build = arguments.value("--build").value_or(""),
                                        .branch = own_branch(context)});
  print(arguments.has("--json") ? json_text(json_of(answer), 2) + "\n" : text_of(context, answer));
  return 0;
}

}  // namespace

Command explain_command() {
  return {.name = "explain",
          .help = "Say why the branch's latest subset took a test or skipped it",
          .options = {{"--subset-id", "ID", "Explain this subset, from the summary of `run` or `subset`"},
                      {"--test-suite", "NAME", "Explain the latest subset of this suite"},
                      {"--build", "NAME", "Explain the latest subset of this build"},
                      {"--json", "", "Print JSON in place of text"}},
          .positionals = "TEST",
          .run = run};
}

}  // namespace smart_tests
