#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/output/markdown.h"
#include "cli/output/table.h"
#include "cli/values.h"
#include "domain/granularity.h"
#include "domain/json.h"
#include "execute/context.h"
#include "health/failure_groups.h"
#include "health/savings.h"
#include "health/selection_summary.h"
#include "system/console.h"

namespace smart_tests {
namespace {

// These limits keep the report short, because GitHub allows 65,536 characters in a comment.
constexpr std::size_t k_most_groups = 10;
constexpr std::size_t k_most_named = 10;
constexpr std::size_t k_most_lines = 12;

std::string bullets(std::size_t count, const std::function<std::string(std::size_t)>& item) {
  std::string text;
  for (std::size_t n = 0; n < std::min(count, k_most_named); ++n) text += "- " + item(n) + "\n";
  return count > k_most_named ? text + fmt::format("- and {} more\n", count - k_most_named) : text;
}

bool is_new(const SessionReport& report, const JudgedCase& failure) {
  return candidate_of(report.new_failures, failure.path) != nullptr;
}

std::string selection_part(const SelectionSummary& summary, std::string_view skipped) {
  std::string text = summary.fallback.empty() ? "" : "\n> **Fallback:** " + code_span(summary.fallback) + "\n";
  text +=
      fmt::format("\n**{} of {} selected ({:.0f}%)** by {}; {} {}.\n", summary.selected, counted(summary.total, "test"),
                  summary.percent(), code_span(summary.goal), summary.total - summary.selected, skipped);
  if (!summary.remark.empty()) text += "\n" + code_span(summary.remark) + "\n";
  if (summary.skips.empty()) return text;
  return text + "\n" + bullets(summary.skips.size(), [&](std::size_t n) {
           const auto& skip = summary.skips[n];
           return fmt::format("{} {}, such as {}: {}", skip.tests.size(), skipped,
                              code_span(runner_spelling(skip.tests.front())), code_span(skip.why));
         });
}

std::string failures_part(const SessionReport& report) {
  auto groups = group_failures(report.verdict.failures);
  const auto fresh =
      std::ranges::count_if(report.verdict.failures, [&](const JudgedCase& each) { return is_new(report, each); });
  std::string text = groups.empty()
                         ? ""
                         : fmt::format("\n### {}, {} new\n", counted(report.verdict.failures.size(), "failure"), fresh);
  for (const auto& group : std::span(groups).first(std::min(groups.size(), k_most_groups))) {
    text += fmt::format("\n{}\n\n", code_span(group.message)) + bullets(group.cases.size(), [&](std::size_t n) {
              const JudgedCase& each = *group.cases[n];
              return code_span(runner_spelling(each.path)) + (is_new(report, each) ? " **new**" : "") +
                     (each.quarantined ? " (in quarantine)" : "");
            });
    if (lines_of(trim(group.cases.front()->errors)).size() > 1)
      text += "\n" + code_block(group.cases.front()->errors, k_most_lines);
  }
  return groups.size() > k_most_groups
             ? text + fmt::format("\nAnd {} more.\n", counted(groups.size() - k_most_groups, "kind"))
             : text;
}

// Returns the verdict for the heading. One bin may pass while the whole run has not, and the report must not open with
// a green mark then.
const Verdict& headline_of(const SessionReport& report) {
  return report.of_all_bins && report.verdict.passed() && !report.of_all_bins->passed() ? *report.of_all_bins
                                                                                        : report.verdict;
}

const char* heading_of(const Verdict& verdict) {
  if (verdict.is_empty()) return "⚠️ 0 tests selected";
  return std::array{"✅ Passed", "❌ Failed", "⚠️ Incomplete"}.at(static_cast<std::size_t>(verdict.state()));
}

std::string markdown_of(const SessionReport& report, const std::string& link) {
  const Verdict& verdict = report.verdict;
  const CaseCounts& counts = verdict.counts;
  std::string text = fmt::format("## {}: {} in build {}\n", heading_of(headline_of(report)),
                                 code_span(report.session.suite), code_span(report.session.build.name));
  if (const Verdict& whole = headline_of(report); &whole != &verdict)
    text += "\nThis session's part passed, but not the whole run: " + code_span(join(whole.reasons(), "; ")) + "\n";
  for (const auto& note : verdict.notes) text += "\n> **Note:** " + code_span(note) + "\n";
  if (report.queue && !report.queue->advice.empty()) text += "\n> **Note:** " + code_span(report.queue->advice) + "\n";
  for (const auto& subset : report.subsets) {
    // A subset that was only made to be split is left out, because each of its bins describes the selection.
    if (subset.is_of_one_worker() || !subset.handed.empty() || report.bins.empty())
      text += selection_part(summary_of(subset), subset.policy.observation ? "would have been skipped" : "skipped");
  }
  if (report.subsets.empty()) text += "\nNo selection was asked for.\n";
  std::string over_all = report.bins.empty() ? "" : " over all bins";
  if (report.queue) over_all = " over all workers";
  text += "\n" +
          markdown_table({{"Passed", "Failed", "Flaky", "Skipped by the runner", "Test time", "Elapsed" + over_all,
                           "Time saved" + over_all},
                          {std::to_string(counts.passed), std::to_string(counts.failed), std::to_string(counts.flaky),
                           std::to_string(counts.skipped), format_duration(counts.duration),
                           report.elapsed == 0 ? "not timed" : format_duration(report.elapsed),
                           format_saving(report.saved, report.is_measured)}});
  if (!verdict.problems.empty())
    text += "\n### Problems\n\n" +
            bullets(verdict.problems.size(), [&](std::size_t n) { return code_span(verdict.problems[n].text); });
  if (!verdict.missing.empty())
    text += "\n### Selected, but not reported\n\n" + bullets(verdict.missing.size(), [&](std::size_t n) {
              return code_span(runner_spelling(verdict.missing[n]));
            });
  text += failures_part(report);
  if (!verdict.flakes.empty())
    text += "\n### Passed only on a retry\n\n" + bullets(verdict.flakes.size(), [&](std::size_t n) {
              return code_span(runner_spelling(verdict.flakes[n].path));
            });
  return link.empty() ? text : text + fmt::format("\n[All details]({})\n", link);
}

Json names_of(std::span<const TestPath> tests) {
  Json names = Json::array();
  for (const auto& test : tests) names.push_back(runner_spelling(test));
  return names;
}

Json json_of(const SessionReport& report, const std::string& link) {
  const Verdict& verdict = report.verdict;
  const CaseCounts& counts = verdict.counts;
  Json json{{"status", verdict_name(verdict.state())},
            {"status_of_all_bins", report.of_all_bins ? Json(verdict_name(report.of_all_bins->state())) : Json()},
            {"suite", report.session.suite},
            {"build", report.session.build.name},
            {"url", link.empty() ? Json() : Json(link)},
            {"cases", counts.cases},
            {"passed", counts.passed},
            {"failed", counts.failed},
            {"flaky", counts.flaky},
            {"skipped", counts.skipped},
            {"seconds", seconds_of(counts.duration)},
            {"elapsed_seconds", report.elapsed == 0 ? Json() : Json(seconds_of(report.elapsed))},
            {"saved_seconds", seconds_of(report.saved)},
            {"saving_is_measured", report.is_measured},
            {"problems", verdict.problem_texts()},
            {"notes", verdict.notes},
            {"missing", names_of(verdict.missing)},
            {"subsets", Json::array()},
            {"failures", Json::array()},
            {"flakes", Json::array()}};
  for (const auto& subset : report.subsets) {
    const SelectionSummary summary = summary_of(subset);
    Json skips = Json::array();
    for (const auto& skip : summary.skips) skips.push_back({{"reason", skip.why}, {"tests", names_of(skip.tests)}});
    json["subsets"].push_back({{"subset_id", subset.id},
                               {"goal", summary.goal},
                               {"selected", summary.selected},
                               {"total", summary.total},
                               {"fallback", summary.fallback.empty() ? Json() : Json(summary.fallback)},
                               {"ran", names_of(subset.plan->paths(subset.handed))},
                               {"skipped", std::move(skips)}});
  }
  for (const auto& [message, cases] : group_failures(verdict.failures)) {
    for (const JudgedCase* each : cases)
      json["failures"].push_back({{"test", runner_spelling(each->path)},
                                  {"group", message},
                                  {"new", is_new(report, *each)},
                                  {"quarantined", each->quarantined},
                                  {"errors", each->errors}});
  }
  for (const auto& flake : verdict.flakes) json["flakes"].push_back(runner_spelling(flake.path));
  return json;
}

int run(Context& context) {
  const PublicId session = session_of(context.arguments()).id;
  const SessionReport report = context.service().health.session_report(session);
  const std::string link = context.link_to(session);
  print(context.arguments().has("--json") ? json_text(json_of(report, link), 2) + "\n" : markdown_of(report, link));
  return 0;
}

}  // namespace

Command report_command() {
  return {.name = "report",
          .help = "Describe a session in Markdown, for a pull request or a job's summary",
          .options = {{"--session", "SESSION", "What `record session` printed, or @FILE (required)"},
                      {"--json", "", "Print JSON in place of Markdown"}},
          .run = run};
}

}  // namespace smart_tests
