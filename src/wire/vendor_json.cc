#include "wire/vendor_json.h"

#include <nlohmann/json.hpp>

#include "base/digest.h"
#include "base/error.h"
#include "domain/json.h"
#include "wire/record_json.h"

namespace smart_tests {

std::string_view status_word(Status status) {
  return std::array{"SUCCESS", "FAILURE", "SKIP", "FAILURE"}.at(static_cast<std::size_t>(status));
}

std::string stats_json(const StatsQuestion& question, const SessionStats& stats) {
  return json_text(
      {{"averageDurationSeconds", stats.count == 0 ? 0 : seconds_of(stats.time) / static_cast<double>(stats.count)},
       {"count", stats.count},
       {"days", question.days}});
}

Json path_json(const TestPath& path) {
  Json list = Json::array();
  for (const auto& component : path.components()) {
    Json& object = list.emplace_back(Json::object());
    // Clients read a name wherever there is a type, and Bazel's root package has an empty one.
    if (component.contains("type")) object = {{"type", component.at("type")}, {"name", ""}};
    for (const auto& [key, value] : component) object[key] = value;
  }
  return list;
}

TestPath path_from(const Json& json) {
  std::vector<TestPath::Component> components;
  for (const auto& item : json) {
    if (!json.is_array() || !item.is_object()) throw Error("a test path must be a list of objects");
    auto& component = components.emplace_back();
    for (const auto& [key, value] : item.items()) component[key] = text_of(value, key.c_str());
  }
  return TestPath::from_components(components);
}

Json mappings_json(std::span<const TestMapping> mappings) {
  Json json{{"format", "prioritized-tests-v1"}};
  for (const auto& mapping : mappings) {
    for (const auto& test : mapping.tests) json["mappings"][mapping.repository][mapping.folder].push_back(test.text());
  }
  return json;
}

std::vector<TestMapping> mappings_from(const Json& json) {
  if (text_at(json, "format") != "prioritized-tests-v1" || !optional_at(json, "mappings").is_object())
    throw Error(R"(a mapping needs "format": "prioritized-tests-v1", and the object "mappings")");
  std::vector<TestMapping> mappings;
  for (const auto& [repository, folders] : json["mappings"].items()) {
    if (!folders.is_object()) throw Error("repository '{}' must map folders to lists of test paths", repository);
    for (const auto& [folder, tests] : folders.items()) {
      TestMapping& mapping = mappings.emplace_back(TestMapping{.repository = repository, .folder = folder});
      for (const auto& test : list_at(folders, folder.c_str()))
        mapping.tests.push_back(about(folder, [&] { return TestPath::parse(text_of(test, "mappings")); }));
    }
  }
  return mappings;
}

Json build_json(const Build& build) {
  // The client drops reports that are older than this, and its clock may lag behind ours.
  constexpr Instant k_clock_allowance = 2000;
  return {{"id", 1 + (stable_hash(build.identity()) % k_first_offline_id)},
          {"build", build.name},
          {"buildNumber", build.name},
          {"createdAt", format_timestamp(std::max<Instant>(0, build.time.value_or(0) - k_clock_allowance))}};
}

Json session_json(const Session& session) {
  return {{"id", session.id},
          {"buildNumber", session.build.name},
          {"buildId", build_json(session.build)["id"]},
          {"isObservation", session.observation},
          {"name", session.name},
          {"flavors", session.flavors}};
}

Session session_from(const Json& json) {
  Session session{.suite = text_at(json, "testSuite"),
                  .observation = optional_at(json, "isObservation") == true,
                  .build = {.branch = text_at(json, "lineage")}};
  if (session.suite.empty()) session.suite = k_unnamed_suite;
  for (const auto& [key, value] : optional_at(json, "flavors").items())
    session.flavors[key] = text_of(value, "flavors");
  return session;
}

Json share_json(const Plan& plan, const Ranks& ranks) {
  const double seconds = seconds_of(plan.expected_time(ranks));
  return {{"candidates", ranks.size()},
          {"rate", 100 * seconds / std::max(1e-6, seconds_of(plan.expected_time(plan.all())))},
          {"duration", seconds / 60},
          {"newTestCount", std::ranges::count_if(ranks, [&](Rank rank) { return plan.tests[rank].is_new; })}};
}

}  // namespace smart_tests
