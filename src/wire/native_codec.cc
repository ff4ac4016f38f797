#include "wire/native_codec.h"

#include <map>

#include "wire/record_json.h"

namespace smart_tests {

namespace {

// Writes one list for each field, which is several times as quick as one object for each item.
template <typename Item>
Json columns_of(const std::vector<Item>& items) {
  std::vector<std::pair<const char*, Json>> columns;
  for (const auto& item : items) {
    std::size_t column = 0;
    fields(item, [&](const char* key, const auto& value) {
      if (column == columns.size()) columns.emplace_back(key, Json::array());
      columns[column++].second.push_back(write(value));
    });
  }
  Json json = Json::object();
  // The first column tells how many items there are. Any other column is left out if it holds only default values.
  const Item usual;
  auto column = columns.begin();
  fields(usual, [&](const char* key, const auto& value) {
    if (column == columns.end()) return;
    Json& values = column++->second;
    if (json.empty() || std::ranges::count(values, write(value)) < std::ssize(items)) json[key] = std::move(values);
  });
  return json;
}

template <typename Item>
void read_columns(const Json& json, std::vector<Item>& items) {
  items.resize(json.empty() ? 0 : json.front().size());
  std::vector<const Json*> columns;
  for (std::size_t row = 0; row < items.size(); ++row) {
    std::size_t column = 0;
    fields(items[row], [&](const char* key, auto& value) {
      if (row == 0) columns.push_back(&optional_at(json, key));
      if (const Json& values = *columns[column++]; !values.is_null()) read(values.at(row), value);
    });
  }
}

}  // namespace

Json to_whole_json(const Report& report) {
  return report_json(report);
}

void from_whole_json(const Json& json, Report& report) {
  report = report_from(json);
}

Json to_whole_json(const Session& session) {
  return {{"session", to_json_value(session)}, {"build", to_json_value(session.build)}};
}

void from_whole_json(const Json& json, Session& session) {
  session = from_json_value<Session>(json.at("session"));
  session.build = from_json_value<Build>(json.at("build"));
}

Json to_whole_json(const Subset& subset) {
  Json json = subset_json(subset);
  json["plan"] = to_json_value(*subset.plan);
  json["tests"] = columns_of(subset.plan->tests);
  json["breaks"] = columns_of(subset.plan->breaks);
  json["loads"] = columns_of(subset.plan->loads);
  return json;
}

void from_whole_json(const Json& json, Subset& subset) {
  auto plan = std::make_shared<Plan>(from_json_value<Plan>(json.at("plan")));
  read_columns(json.at("tests"), plan->tests);
  read_columns(json.at("breaks"), plan->breaks);
  read_columns(optional_at(json, "loads"), plan->loads);
  subset = subset_from(json, std::move(plan));
}

// Problems are plain texts with their kinds beside them, which is what clients of every version can read.
Json to_whole_json(const Verdict& verdict) {
  Json kinds = Json::array();
  for (const auto& problem : verdict.problems) kinds.push_back(write(problem.kind));
  return {{"failures", write(verdict.failures)}, {"flakes", write(verdict.flakes)},
          {"missing", write(verdict.missing)},   {"problems", verdict.problem_texts()},
          {"problem_kinds", std::move(kinds)},   {"notes", verdict.notes},
          {"counts", write(verdict.counts)}};
}

void from_whole_json(const Json& json, Verdict& verdict) {
  read(json.at("failures"), verdict.failures);
  read(json.at("flakes"), verdict.flakes);
  read(json.at("missing"), verdict.missing);
  read(json.at("counts"), verdict.counts);
  for (const auto& note : list_at(json, "notes")) verdict.notes.push_back(note);
  const Json& kinds = list_at(json, "problem_kinds");
  for (const auto& text : json.at("problems")) {
    const std::size_t number = verdict.problems.size();
    Problem& problem = verdict.problems.emplace_back(Problem{.text = text});
    if (number < kinds.size()) read(kinds[number], problem.kind);
  }
}

Json to_whole_json(const std::map<std::string, Rules>& rules) {
  Json json = Json::object();
  for (const auto& [suite, own] : rules) json[suite] = write(own);
  return json;
}

void from_whole_json(const Json& json, std::map<std::string, Rules>& rules) {
  for (const auto& [suite, own] : json.items()) read(own, rules[suite]);
}

}  // namespace smart_tests
