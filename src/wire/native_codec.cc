#include "wire/native_codec.h"

#include <map>

#include "wire/record_json.h"

namespace smart_tests {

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
  json["plan"] = plan_json(*subset.plan);
  return json;
}

void from_whole_json(const Json& json, Subset& subset) {
  subset = subset_from(json, plan_from(json.at("plan")));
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
