#include "cli/output/report_json.h"

#include <nlohmann/json.hpp>

#include "domain/json.h"
#include "domain/test_patterns.h"
#include "health/failure_groups.h"

namespace smart_tests {
namespace {

Json or_null(const std::string& text) {
  return text.empty() ? Json() : Json(text);
}

Json seconds_or_null(Micros time) {
  return time == 0 ? Json() : Json(seconds_of(time));
}

Json names_of(std::span<const TestPath> tests) {
  Json names = Json::array();
  for (const auto& test : tests) names.push_back(runner_spelling(test));
  return names;
}

Json counts_json(const CaseCounts& counts) {
  return {{"cases", counts.cases}, {"passed", counts.passed},   {"failed", counts.failed},
          {"flaky", counts.flaky}, {"skipped", counts.skipped}, {"seconds", seconds_of(counts.duration)}};
}

Json selection_json(PublicId subset, const SelectionSummary& summary) {
  Json skips = Json::array();
  for (const auto& skip : summary.skips) skips.push_back({{"reason", skip.why}, {"tests", names_of(skip.tests)}});
  return {{"subset_id", subset},
          {"goal", summary.goal},
          {"selected", summary.selected},
          {"total", summary.total},
          {"fallback", or_null(summary.fallback)},
          {"skipped", std::move(skips)}};
}

Json verdict_json(const Verdict& verdict, const std::string& build, const std::string& link) {
  Json json{{"status", verdict_name(verdict.state())}, {"build", build}, {"url", or_null(link)}};
  json.update(counts_json(verdict.counts));
  json.update({{"problems", verdict.problem_texts()},
               {"notes", verdict.notes},
               {"missing", names_of(verdict.missing)},
               {"failures", Json::array()},
               {"flakes", Json::array()}});
  for (const auto& [message, cases] : group_failures(verdict.failures)) {
    for (const JudgedCase* each : cases) {
      json["failures"].push_back({{"test", runner_spelling(each->path)},
                                  {"suite", each->suite},
                                  {"flavor", each->flavor},
                                  {"session", each->session},
                                  {"group", message},
                                  {"new", each->onset.kind == Onset::Kind::is_new},
                                  {"failing_since", or_null(each->onset.is_inherited() ? each->onset.build : "")},
                                  {"quarantined", each->quarantined},
                                  {"errors", each->errors}});
    }
  }
  for (const auto& flake : verdict.flakes) json["flakes"].push_back(runner_spelling(flake.path));
  return json;
}

Json line_json(const VerdictLine& line) {
  const char* other = line.reasons.empty() ? "passed" : "incomplete";
  Json json{{"status", line.status == ListStatus::failed ? "failed" : other}, {"reasons", line.reasons}};
  json.update(counts_json(line.counts));
  return json;
}

Json run_json(const BuildRun& run) {
  Json json{{"suite", run.suite}, {"flavor", run.flavor}};
  json.update(line_json(run.verdict));
  json.update({{"elapsed_seconds", seconds_or_null(run.elapsed)},
               {"saved_seconds", seconds_of(run.saved)},
               {"saving_is_measured", run.is_measured},
               {"subsets", Json::array()},
               {"jobs", Json::array()}});
  for (const auto& each : run.selections) json["subsets"].push_back(selection_json(each.subset, each.summary));
  for (const auto& job : run.jobs) {
    Json row{{"name", job.name}, {"session", job.session}, {"remark", or_null(job.remark)}};
    row.update(line_json(job.verdict));
    row["elapsed_seconds"] = seconds_or_null(job.elapsed);
    json["jobs"].push_back(std::move(row));
  }
  return json;
}

}  // namespace

std::string json_of(const SessionReport& report, const std::string& link) {
  Json json = verdict_json(report.verdict, report.session.build.name, link);
  json.update({{"status_of_all_bins", report.of_all_bins ? Json(verdict_name(report.of_all_bins->state())) : Json()},
               {"suite", report.session.suite},
               {"elapsed_seconds", seconds_or_null(report.elapsed)},
               {"saved_seconds", seconds_of(report.saved)},
               {"saving_is_measured", report.is_measured},
               {"subsets", Json::array()}});
  for (const auto& subset : report.subsets) {
    Json selection = selection_json(subset.id, summary_of(subset));
    selection["ran"] = names_of(subset.plan->paths(subset.handed));
    json["subsets"].push_back(std::move(selection));
  }
  return json_text(json, 2) + "\n";
}

std::string json_of(const BuildReport& report, const std::string& link) {
  Json json = verdict_json(report.verdict, report.build.name, link);
  json.update({{"saved_seconds", seconds_of(report.saved)},
               {"saving_is_measured", report.is_measured},
               {"suites", Json::array()}});
  for (const auto& run : report.runs) json["suites"].push_back(run_json(run));
  return json_text(json, 2) + "\n";
}

}  // namespace smart_tests
