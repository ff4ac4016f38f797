#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "domain/json.h"
#include "verdict/runs.h"
#include "wire/history_file.h"
#include "wire/record_json.h"

namespace smart_tests {
namespace {

Json text_or_null(const std::string& text) {
  return text.empty() ? Json() : Json(text);
}

// Results that were imported from a plain line are written back as they were. Real reports are rolled up into tests,
// since only then does a repeated name mean a retry.
Json plain_tests(const SessionRecord& record) {
  Json tests = Json::array();
  if (record.reports.size() == 1 && record.reports.front().runner.empty()) {
    for (const auto& result : record.reports.front().cases) {
      tests.push_back(entry_of(history_name(result.path), result.duration,
                               std::string_view("PFSF")[static_cast<std::size_t>(result.status)]));
    }
    return tests;
  }
  for (const auto& test : outcomes_of(record, {.depth = record.depth})) {
    const std::string name = history_name(test.path);
    if (test.outcome == Outcome::flaky) tests.push_back(entry_of(name, 0, 'F'));
    tests.push_back(entry_of(name, test.duration, std::string_view("SPPF")[static_cast<std::size_t>(test.outcome)]));
  }
  return tests;
}

Json everything_of(const SessionRecord& record, std::set<std::string>& written_plans) {
  Json json{{"format", k_export_format}, {"depth", record.depth}, {"build", to_json_value(record.session.build)}};
  if (!record.session.uid.empty()) json["session"] = to_json_value(record.session);
  for (const auto& commit : record.commits) json["commits"].push_back(to_json_value(commit));
  for (const auto& report : record.reports) json["reports"].push_back(report_json(report));
  for (const auto& [name, text] : record.attachments) json["attachments"].push_back({{"name", name}, {"text", text}});
  for (const auto& subset : record.subsets) {
    if (written_plans.insert(subset.plan->uid).second) json["plans"].push_back(plan_json(*subset.plan));
    json["subsets"].push_back(subset_json(subset));
  }
  for (const auto& traces : record.traces) json["traces"].push_back(to_json_value(traces));
  for (const auto& mark : record.marks) json["marks"].push_back(to_json_value(mark));
  for (const auto& calibration : record.calibrations) json["calibrations"].push_back(to_json_value(calibration));
  for (const auto& alias : record.aliases) json["aliases"].push_back(to_json_value(alias));
  return json;
}

}  // namespace

// Lines that share a "build" ran together, so a name that was reused for other code gets a number.
std::string HistoryWriter::distinct_name(const Build& build) {
  auto& identities = builds_by_name_[build.name];
  if (identities.empty() || identities.back() != build_) identities.push_back(build_);
  return identities.size() == 1 ? build.name : fmt::format("{}~{}", build.name, identities.size());
}

void HistoryWriter::write(const SessionRecord& record) {
  const Session& session = record.session;
  const Build& build = session.build;
  if (std::exchange(build_, build.identity()) != build.identity()) plans_.clear();
  lines_.write(json_text({{"build", distinct_name(build)},
                          {"time", build.time ? Json(*build.time / 1000) : Json()},
                          {"branch", text_or_null(build.branch)},
                          {"commits", build.commits()},
                          {"changed", session.change.known ? Json(session.change.paths) : Json()},
                          {"flavor", text_or_null(flavor_label(session.flavors))},
                          {"tests", plain_tests(record)},
                          {"suite", text_or_null(session.suite)},
                          {k_export_key, everything_of(record, plans_)}}));
}

}  // namespace smart_tests
