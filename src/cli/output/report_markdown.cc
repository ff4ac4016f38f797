#include "cli/output/report_markdown.h"

#include <algorithm>
#include <map>
#include <ranges>

#include "base/error.h"
#include "base/sorted.h"
#include "base/text.h"
#include "cli/output/markdown.h"
#include "cli/output/table.h"
#include "client/comment_thread.h"
#include "domain/test_patterns.h"
#include "health/failure_groups.h"
#include "health/savings.h"

namespace smart_tests {
namespace {

constexpr std::size_t k_most_places = 3;

struct Lengths {
  std::size_t groups = 0;  // Of failures.
  std::size_t items = 0;   // In a list.
  std::size_t lines = 0;   // Of an error.
  std::size_t runs = 0;
};

// Says where a case ran, starting with a space, or gives "".
using Locator = std::function<std::string(const JudgedCase&)>;

std::string fitted(const std::function<std::string(const Lengths&)>& write) {
  std::string text;
  for (const Lengths& lengths :
       {Lengths{10, 10, 12, 40}, Lengths{6, 5, 8, 12}, Lengths{3, 2, 4, 4}, Lengths{1, 1, 0, 1}}) {
    text = write(lengths);
    if (text.size() <= k_longest_comment) break;
  }
  return text;
}

template <typename Items, typename Describe>
std::string bullets(const Items& items, const Lengths& most, const Describe& describe_item) {
  std::string text;
  for (const auto& item : items | std::views::take(most.items)) text += "- " + describe_item(item) + "\n";
  return items.size() > most.items ? text + fmt::format("- and {} more\n", items.size() - most.items) : text;
}

std::string name_of(const TestPath& test) {
  return code_span(runner_spelling(test));
}

const char* mark_of(ListStatus status) {
  constexpr std::array k_marks{
      "", "✅ Passed", "❌ Failed", "✅ Passed", "⚠️ No results", "⚠️ Incomplete", "⚠️ 0 tests selected", ""};
  return k_marks.at(static_cast<std::size_t>(status));
}

const char* heading_of(const Verdict& verdict) {
  const ListStatus status = list_status_of(verdict);
  return mark_of(status == ListStatus::no_results ? ListStatus::incomplete : status);
}

std::string selection_part(const SelectionSummary& summary, const std::string& label, const Lengths& most) {
  const char* skipped = summary.is_observed ? "would have been skipped" : "skipped";
  std::string text = fmt::format("\n{}**{} of {} selected ({:.0f}%)** by {}; {} {}.\n", label, summary.selected,
                                 counted(summary.total, "test"), summary.percent(), code_span(summary.goal),
                                 summary.total - summary.selected, skipped);
  if (!summary.fallback.empty()) text += "\n> **Fallback:** " + code_span(summary.fallback) + "\n";
  if (!summary.remark.empty()) text += "\n" + code_span(summary.remark) + "\n";
  if (summary.skips.empty()) return text;
  return text + "\n" + bullets(summary.skips, most, [&](const SelectionSummary::Skip& skip) {
           return fmt::format("{} {}, such as {}: {}", skip.tests.size(), skipped, name_of(skip.tests.front()),
                              code_span(skip.why));
         });
}

std::string onset_part(const Onset& onset) {
  return onset.kind == Onset::Kind::is_new ? " **new**" : " (" + describe(onset, code_span) + ")";
}

// A case that fails in the same way in every job of a matrix takes one line.
std::vector<std::string> case_lines(const FailureGroup& group, const Locator& where, const Lengths& most) {
  using Line = std::pair<std::string, std::string>;  // What stands before the places, and what stands after them.
  std::vector<Line> order;
  std::map<Line, std::vector<std::string>> places;
  for (const JudgedCase* each : group.cases) {
    const Line line{name_of(each->path), onset_part(each->onset) + (each->quarantined ? " (in quarantine)" : "")};
    if (!places.contains(line)) order.push_back(line);
    places[line].push_back(order.size() <= most.items ? where(*each) : "");
  }
  std::vector<std::string> lines;
  lines.reserve(order.size());
  for (const Line& line : order) {
    const auto& all = places[line];
    const auto shown = std::span(all).first(std::min(all.size(), k_most_places));
    const std::string rest = all.size() > shown.size() ? fmt::format(" and in {} more", all.size() - shown.size()) : "";
    lines.push_back(line.first + join(shown, ",") + rest + line.second);
  }
  return lines;
}

std::string failures_part(const Verdict& verdict, const Locator& where, const Lengths& most) {
  const auto groups = group_failures(verdict.failures);
  if (groups.empty()) return "";
  const auto fresh =
      std::ranges::count(verdict.failures, Onset::Kind::is_new, [](const JudgedCase& each) { return each.onset.kind; });
  std::string text = fmt::format("\n### {}, {} new\n", counted(verdict.failures.size(), "failure"), fresh);
  for (const auto& group : groups | std::views::take(most.groups)) {
    text += fmt::format("\n{}\n\n", code_span(group.message)) +
            bullets(case_lines(group, where, most), most, std::identity());
    const std::string& errors = group.cases.front()->errors;
    if (most.lines > 0 && lines_of(trim(errors)).size() > 1) text += "\n" + code_block(errors, most.lines);
  }
  return groups.size() > most.groups
             ? text + fmt::format("\nAnd {}.\n", counted(groups.size() - most.groups, "other error"))
             : text;
}

// All that is wrong, the failures first.
std::string trouble_part(const Verdict& verdict, const Locator& where, const Lengths& most) {
  std::string text = failures_part(verdict, where, most);
  if (!verdict.problems.empty()) text += "\n### Problems\n\n" + bullets(verdict.problem_texts(), most, code_span);
  if (!verdict.missing.empty())
    text +=
        std::string("\n### Selected, but not reported\n\n") +
        (verdict.actionable() > 0 ? "A runner that stops at a failure, as under `--fail-fast`, leaves tests out.\n\n"
                                  : "") +
        bullets(verdict.missing, most, name_of);
  if (!verdict.flakes.empty())
    text += "\n### Passed only on a retry\n\n" +
            bullets(verdict.flakes, most, [&](const JudgedCase& each) { return name_of(each.path) + where(each); });
  return text;
}

std::string notes_part(std::span<const std::string> notes, const Lengths& most) {
  std::string text;
  for (const auto& note : notes | std::views::take(most.items)) text += "\n> **Note:** " + code_span(note) + "\n";
  return text;
}

std::string figures_of(const SessionReport& report) {
  const CaseCounts& counts = report.verdict.counts;
  std::string over_all = report.bins.empty() ? "" : " over all bins";
  if (report.queue) over_all = " over all workers";
  return markdown_table({{"Passed", "Failed", "Flaky", "Skipped by the runner", "Test time", "Elapsed" + over_all,
                          "Time saved" + over_all},
                         {std::to_string(counts.passed), std::to_string(counts.failed), std::to_string(counts.flaky),
                          std::to_string(counts.skipped), format_recorded_time(counts.duration),
                          report.elapsed == 0 ? "not timed" : format_duration(report.elapsed),
                          format_saving(report.saved, report.is_measured)}});
}

std::string session_part(const SessionReport& report, const Lengths& most) {
  const Verdict& verdict = report.verdict;
  // One bin may pass while the whole run has not, and the report must not open with a green mark then.
  const Verdict& headline =
      report.of_all_bins && verdict.passed() && !report.of_all_bins->passed() ? *report.of_all_bins : verdict;
  std::string text = fmt::format("## {}: {} in build {}\n", heading_of(headline), code_span(report.session.suite),
                                 code_span(report.session.build.name));
  if (&headline != &verdict)
    text += "\nThis session's part passed, but not the whole run: " + code_span(join(headline.reasons(), "; ")) + "\n";
  text += notes_part(verdict.notes, most);
  if (report.queue && !report.queue->advice.empty()) text += notes_part({&report.queue->advice, 1}, most);
  std::size_t shown = 0;
  for (const auto& subset : report.subsets) {
    // A subset that was only made to be split is left out, because each of its bins describes the selection.
    if ((!subset.is_for_other_workers() || report.bins.empty()) && ++shown <= most.runs)
      text += selection_part(summary_for_its_worker(subset), "", most);
  }
  if (report.subsets.empty()) text += "\nNo selection was asked for.\n";
  return text + "\n" + figures_of(report) + trouble_part(verdict, [](const JudgedCase&) { return ""; }, most);
}

std::vector<std::string> row_of(std::string name, const VerdictLine& verdict, const std::string& remark,
                                Micros elapsed) {
  const CaseCounts& counts = verdict.counts;
  return {std::move(name),
          mark_of(verdict.status) + (remark.empty() ? "" : ", " + remark),
          std::to_string(counts.passed),
          std::to_string(counts.failed),
          std::to_string(counts.flaky),
          format_recorded_time(counts.duration),
          format_recorded_time(elapsed)};
}

std::string linked(const std::string& text, const std::string& dashboard, PublicId session) {
  return dashboard.empty() ? code_span(text) : fmt::format("[{}]({}/sessions/{})", code_span(text), dashboard, session);
}

std::string jobs_part(const BuildReport& report, const std::string& dashboard, const Lengths& most) {
  TableRows rows{{"Suite and job", "Verdict", "Passed", "Failed", "Flaky", "Test time", "Elapsed"}};
  for (const auto& run : report.runs | std::views::take(most.runs)) {
    const bool is_one_job = run.jobs.size() == 1;
    rows.push_back(
        row_of(is_one_job ? linked(run.label(), dashboard, run.jobs.front().session) : code_span(run.label()),
               run.verdict, is_one_job ? run.jobs.front().remark : "", run.elapsed));
    for (const auto& job : run.jobs | std::views::take(is_one_job ? 0 : most.runs))
      rows.push_back(row_of("↳ " + linked(job.name, dashboard, job.session), job.verdict, job.remark, job.elapsed));
    if (run.jobs.size() > most.runs) rows.push_back({"↳ and " + counted(run.jobs.size() - most.runs, "more job")});
  }
  if (report.runs.size() > most.runs) rows.push_back({"and " + counted(report.runs.size() - most.runs, "more suite")});
  for (auto& row : rows) row.resize(rows.front().size());
  return report.runs.empty() ? "" : "\n### Suites and jobs\n\n" + markdown_table(std::move(rows));
}

std::string build_part(const BuildReport& report, const std::string& dashboard, const Lengths& most) {
  const Verdict& verdict = report.verdict;
  const CaseCounts& counts = verdict.counts;
  std::string text = fmt::format("## {}: build {}\n\n{} passed, {} failed{}.", heading_of(verdict),
                                 code_span(report.build.name), counted(counts.passed, "case"), counts.failed,
                                 counts.flaky == 0 ? "" : fmt::format(", {} flaky", counts.flaky));
  if (!report.build.repositories.empty())
    text += fmt::format(" Commit: {}.", code_span(report.build.repositories.front().commit.substr(0, 10)));
  if (report.saved > 0) text += fmt::format(" Time saved: {}.", format_saving(report.saved, report.is_measured));
  text += "\n" + notes_part(verdict.notes, most);
  text += trouble_part(
      verdict,
      [&](const JudgedCase& each) {
        const std::string place = report.place_of(each);
        return place.empty() ? "" : " in " + linked(place, dashboard, each.session);
      },
      most);
  text += jobs_part(report, dashboard, most);
  std::string selections;
  for (const auto& run : report.runs | std::views::take(most.runs)) {
    for (const auto& each : run.selections | std::views::take(most.items))
      selections += selection_part(each.summary, report.runs.size() > 1 ? code_span(run.label()) + ": " : "", most);
  }
  return selections.empty() ? text : text + "\n### What was skipped, and why\n" + selections;
}

}  // namespace

std::string markdown_of(const SessionReport& report, const std::string& link, const std::string& build_link) {
  std::string ending =
      link.empty() ? "" : fmt::format("\n[All details]({}), and [the whole build]({})\n", link, build_link);
  if (link.empty() && report.of_all_bins)
    ending = "\nAll workers: " + code_span("smart-tests report --build " + report.session.build.name) + "\n";
  return fitted([&](const Lengths& most) { return session_part(report, most) + ending; });
}

std::string markdown_of(const BuildReport& report, const std::string& link, const std::string& dashboard) {
  const std::string ending = link.empty() ? "" : fmt::format("\n[All details]({})\n", link);
  return fitted([&](const Lengths& most) { return build_part(report, dashboard, most) + ending; });
}

std::string markdown_of_unknown_build(const std::string& name, const std::string& why) {
  return fmt::format("## {}: build {}\n\nThere is no report: {}\n", mark_of(ListStatus::incomplete), code_span(name),
                     code_span(why));
}

}  // namespace smart_tests
