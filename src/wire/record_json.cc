#include "wire/record_json.h"

#include <array>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/sorted.h"
#include "base/text.h"

namespace smart_tests {
namespace {

// The names are in the order of Cause.
constexpr std::array<std::string_view, 7> k_causes{"test", "setup",           "teardown",  "no-test",
                                                   "stop", "another-failure", "dependency"};

// Few cases have a cause or a quarantine, so these are lists of indexes beside the cases.
void add_remarks(const Report& report, Json& json) {
  for (std::size_t n = 0; n < report.cases.size(); ++n) {
    const CaseResult& result = report.cases[n];
    if (result.cause != Cause::test) json["causes"][k_causes.at(static_cast<std::size_t>(result.cause))].push_back(n);
    if (result.quarantined) json["quarantined"].push_back(n);
  }
}

void read_remarks(const Json& json, Report& report) {
  const auto case_at = [&](const Json& index) -> CaseResult& {
    if (!index.is_number_unsigned() || index >= report.cases.size()) throw Error("a report names a case that it lacks");
    return report.cases[index.get<std::size_t>()];
  };
  for (std::size_t cause = 0; cause < k_causes.size(); ++cause) {
    for (const auto& index : list_at(optional_at(json, "causes"), std::string(k_causes.at(cause)).c_str()))
      case_at(index).cause = static_cast<Cause>(cause);
  }
  for (const auto& index : list_at(json, "quarantined")) case_at(index).quarantined = true;
}

Ranks ranks_at(const Json& subset, const char* key, const Plan& plan) {
  Ranks ranks;
  for (const auto& rank : list_at(subset, key)) {
    if (!rank.is_number_unsigned() || rank >= plan.tests.size())
      throw Error("\"{}\" holds a rank that its plan lacks", key);
    ranks.push_back(rank);
  }
  sort_unique(ranks);
  return ranks;
}

}  // namespace

const Json& optional_at(const Json& object, const char* key) {
  static const Json k_null;
  return object.contains(key) ? object[key] : k_null;
}

// Iterating over JSON null gives no items, so null serves as the empty list.
const Json& list_at(const Json& object, const char* key) {
  const Json& list = optional_at(object, key);
  if (!list.is_array() && !list.is_null()) throw Error("\"{}\" must be a list", key);
  return list;
}

std::string text_of(const Json& value, const char* key) {
  if (value.is_number_integer()) return json_text(value);
  if (!value.is_string() && !value.is_null()) throw Error("\"{}\" must hold text", key);
  return value.is_null() ? "" : value.get<std::string>();
}

std::string text_at(const Json& object, const char* key) {
  return text_of(optional_at(object, key), key);
}

// An entry is [name, seconds, verdict]. In an export it goes on with source, output, errors, variant and tags.
CaseResult result_of(const Json& entry, TestPath (*path_of)(const std::string&)) {
  if (!entry.is_array() || entry.size() < 3)
    throw Error("a test must be [name, seconds, verdict], not {:.80}", json_text(entry));
  const std::string name = text_of(entry[0], "tests");
  CaseResult result{.path = path_of(name)};
  if (result.path.empty()) throw Error("a test has no name");
  const std::string verdict = entry[2].is_string() ? entry[2].get<std::string>() : "";
  const auto status = verdict.size() == 1 ? std::string_view("PFSR").find(verdict) : std::string_view::npos;
  if (status == std::string_view::npos)
    throw Error(R"({}: the verdict is {:.80}, not "P", "F" or "S")", name, json_text(entry[2]));
  result.status = static_cast<Status>(status);
  if (entry[1].is_number()) result.duration = micros_from_seconds(entry[1]);
  if (!entry[1].is_null() && !result.duration)
    throw Error("{}: {:.80} is not null, or seconds from 0 to a year", name, json_text(entry[1]));
  if (entry.size() > 3) result.source = text_of(entry[3], "cases");
  if (entry.size() > 4) result.output = text_of(entry[4], "cases");
  if (entry.size() > 5) result.errors = text_of(entry[5], "cases");
  if (entry.size() > 6) result.variant = text_of(entry[6], "cases");
  for (std::size_t tag = 7; tag < entry.size(); ++tag) result.tags.push_back(text_of(entry[tag], "cases"));
  return result;
}

Json entry_of(const std::string& name, const std::optional<Micros>& duration, char verdict) {
  return Json::array({name, duration ? Json(seconds_of(*duration)) : Json(), std::string(1, verdict)});
}

Json report_json(const Report& report) {
  Json cases = Json::array();
  for (const auto& result : report.cases) {
    Json entry = entry_of(result.path.text(), result.duration,
                          std::string_view("PFSR")[static_cast<std::size_t>(result.status)]);
    for (const std::string* text : {&result.source.value(), &result.output, &result.errors, &result.variant.value()})
      entry.push_back(*text);
    for (const auto& tag : result.tags) entry.push_back(tag);
    while (entry.size() > 3 && entry.back().get<std::string>().empty()) entry.erase(entry.size() - 1);
    cases.push_back(std::move(entry));
  }
  Json json{{"name", report.name},       {"runner", report.runner},
            {"group", report.group},     {"error", report.error},
            {"digest", report.digest},   {"time", report.time},
            {"cases", std::move(cases)}, {"origin", to_json_value(report.origin)}};
  add_remarks(report, json);
  for (const auto& load : report.loads) json["loads"].push_back(to_json_value(load));
  return json;
}

Json plan_json(const Plan& plan) {
  Json json = to_json_value(plan);
  Json& tests = json["tests"] = Json::array();
  for (const auto& test : plan.tests) tests.push_back(to_json_value(test));
  for (const auto& past : plan.breaks) json["breaks"].push_back(to_json_value(past));
  for (const auto& load : plan.loads) json["loads"].push_back(to_json_value(load));
  return json;
}

Report report_from(const Json& json) {
  Report report{.name = text_at(json, "name"),
                .runner = text_at(json, "runner"),
                .group = text_at(json, "group"),
                .error = text_at(json, "error"),
                .digest = text_at(json, "digest"),
                .time = parse_integer(text_at(json, "time")).value_or(0)};
  for (const auto& entry : list_at(json, "cases")) {
    report.cases.push_back(result_of(entry, [](const std::string& text) { return TestPath::parse(text); }));
  }
  if (json.contains("origin")) report.origin = from_json_value<Origin>(json["origin"]);
  read_remarks(json, report);
  for (const auto& load : list_at(json, "loads")) report.loads.push_back(from_json_value<LoadTime>(load));
  return report;
}

std::shared_ptr<const Plan> plan_from(const Json& json) {
  auto plan = std::make_shared<Plan>(from_json_value<Plan>(json));
  for (const auto& test : list_at(json, "tests")) plan->tests.push_back(from_json_value<RankedTest>(test));
  for (const auto& past : list_at(json, "breaks")) plan->breaks.push_back(from_json_value<PastBreak>(past));
  for (const auto& load : list_at(json, "loads")) plan->loads.push_back(from_json_value<SharedLoad>(load));
  plan->check_costs();
  return plan;
}

Json subset_json(const Subset& subset) {
  Json json = to_json_value(subset);
  json["plan"] = subset.plan->uid;
  json["chosen"] = subset.selection.chosen.list();
  json["handed"] = subset.handed;
  return json;
}

Subset subset_from(const Json& json, std::shared_ptr<const Plan> plan) {
  auto subset = from_json_value<Subset>(json);
  subset.selection.chosen = ranks_at(json, "chosen", *plan);
  subset.handed = ranks_at(json, "handed", *plan);
  subset.plan = std::move(plan);
  return subset;
}

}  // namespace smart_tests
