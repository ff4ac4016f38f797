#include "wire/trigger_json.h"

#include <re2/re2.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/sorted.h"
#include "base/text.h"
#include "domain/base_url.h"
#include "domain/file_names.h"
#include "domain/runner_names.h"
#include "domain/tags.h"
#include "wire/record_json.h"

namespace smart_tests {
namespace {

// Reads a JSON list, or one string with spaces or commas between its items.
std::vector<std::string> texts_at(const Json& object, const char* key) {
  const Json& value = optional_at(object, key);
  std::vector<std::string> texts;
  if (value.is_string()) {
    const std::string spaced = replace_all(replace_all(value.get<std::string>(), "\n", " "), ",", " ");
    for (const auto word : split(spaced, " ")) texts.emplace_back(trim(word));
  } else {
    for (const auto& item : list_at(object, key)) texts.push_back(text_of(item, key));
  }
  std::erase(texts, "");
  return texts;
}

double number_at(const Json& object, const char* key, double usual) {
  const Json& value = optional_at(object, key);
  if (!value.is_number() && !value.is_null()) throw Error("\"{}\" must be a number", key);
  return value.is_null() ? usual : value.get<double>();
}

Criteria criteria_from(const Json& body, const Json& parameters) {
  Criteria criteria;
  for (const auto& name : texts_at(body, "selectionStrategy")) about("selectionStrategy", [&] { criteria.add(name); });
  if (!optional_at(parameters, "diffFiles").is_null()) {
    auto& files = criteria.diff_files.emplace();
    for (const auto& file : texts_at(parameters, "diffFiles")) files.push_back(normal_path(file));
    sort_unique(files);
  }
  criteria.min_flake_rate = number_at(parameters, "minFlakeRate", criteria.min_flake_rate);
  criteria.within_days =
      static_cast<std::int64_t>(std::ceil(std::clamp(number_at(parameters, "withinDays", 7), 0.0, 1e6)));
  for (const auto& tag : texts_at(parameters, "tags")) criteria.tags.push_back(normal_tag(tag));
  criteria.browser = text_at(parameters.contains("browserProfile") ? parameters : body, "browserProfile");
  return criteria;
}

void add_selection(const TriggerStatus& status, Json& json) {
  std::size_t total = 0;
  std::vector<std::string> strategies;
  std::vector<std::string> messages;
  std::optional<std::vector<std::string>> unmapped;
  for (const char* list : {"targetIds", "tests", "sessions"}) json[list] = Json::array();
  json["fallback"] = nullptr;
  for (const auto& [job, session, subset, verdict, cases] : status.jobs) {
    const Plan& plan = *subset.plan;
    total += plan.tests.size();
    if (!contains(strategies, plan.strategy)) strategies.push_back(plan.strategy);
    const std::string label = status.jobs.size() > 1 ? job.suite + ": " : "";
    // CI scripts look for the words "0 tests selected", so only a run with no tests at all may say them.
    const std::string explanation =
        status.state == JobState::empty ? "" : replace_all(subset.selection.explanation, "0 tests selected: ", "");
    for (const auto& message : {job.message, explanation, join(plan.notes, "; ")}) {
      if (!message.empty()) messages.push_back(label + message);
    }
    if (!is_selective(subset.selection.basis)) json["fallback"] = label + explanation;
    if (!unmapped) unmapped = plan.unmapped;
    std::erase_if(*unmapped, [&](const std::string& file) { return !sorted_contains(plan.unmapped, file); });
    for (const Rank rank : subset.handed) {
      json["tests"].push_back(case_json(job.suite, plan.tests[rank].path));
      json["tests"].back()["reason"] = plan.tests[rank].reason.value();
      json["targetIds"].push_back(case_id(job.suite, plan.tests[rank].path));
    }
    json["sessions"].push_back({{"suiteName", job.suite},
                                {"session", fmt::format("builds/{}/test_sessions/{}", session.build.name, session.id)},
                                {"subsetId", subset.id},
                                {"status", state_name(job.state)}});
  }
  const std::size_t selected = json["tests"].size();
  // The count goes after "selected", because "10 tests selected" would contain "0 tests selected".
  messages.insert(messages.begin(), selected == 0 ? "0 tests selected"
                                                  : fmt::format("selected {} of {}", selected, counted(total, "test")));
  json.update(
      {{"strategy", join(strategies, "; ")},
       {"selectedCount", selected},
       {"skippedCount", total - selected},
       {"selectedPercent", std::round(1000.0 * static_cast<double>(selected) / static_cast<double>(total)) / 10},
       {"unmappedFiles", unmapped.value_or(std::vector<std::string>())},
       {"message", join(messages, "; ")}});
}

void add_results(const TriggerStatus& status, Json& json) {
  constexpr std::array k_words{"skipped", "passed", "passed", "failed"};
  CaseCounts counts;
  Json cases = Json::array();
  for (const auto& each : status.jobs) {
    counts.add(each.verdict.counts);
    for (const auto& test : each.cases) {
      const auto failure = std::ranges::lower_bound(each.verdict.failures, test.path, {}, &JudgedCase::path);
      const bool failed = test.outcome == Outcome::failed;
      const char* kind = failed && failure->quarantined ? "quarantined" : "test";
      cases.push_back({{"name", runner_spelling(test.path)},
                       {"suiteName", each.job.suite},
                       {"status", k_words.at(static_cast<std::size_t>(test.outcome))},
                       {"durationMs", test.duration.value_or(0) / 1000},
                       {"errorMessage", failed ? Json(failure->errors) : Json()},
                       {"failureType", failed ? Json(kind) : Json()}});
    }
  }
  json.update({{"totalCases", counts.cases},
               {"passedCases", counts.passed},
               {"failedCases", counts.failed},
               {"skippedCases", counts.skipped},
               {"duration_ms", counts.duration / 1000}});
  if (json["isFinished"] == true) json["cases"] = std::move(cases);
}

}  // namespace

TriggerRequest trigger_request_from(const Json& body) {
  static const RE2 k_commit("([0-9a-f]{7,64})?");
  const Json& parameters = optional_at(body, "selectionParams");
  if (!parameters.is_object() && !parameters.is_null()) throw Error("\"selectionParams\" must be an object");
  const Json& wait = optional_at(body, "wait");
  if (!wait.is_boolean() && !wait.is_null()) throw Error("\"wait\" must be true or false");
  TriggerRequest request{.criteria = criteria_from(body, parameters),
                         .commit = lower(text_at(body, "commit")),
                         .ref = text_at(body, "ref"),
                         .base_url = text_at(body, "baseUrl"),
                         .wait = wait == true};
  for (const char* key : {"crawl", "mobileScan"}) {
    if (const Json& asked = optional_at(body, key); !asked.is_null() && asked != false)
      throw Error(R"("{}" is not supported: smart-tests runs only your own tests)", key);
  }
  if (!request.base_url.empty() && site_of(request.base_url).empty())
    throw Error(R"("baseUrl" must be an http or https URL, with no user, query or fragment)");
  if (!RE2::FullMatch(request.commit, k_commit)) throw Error("\"commit\" must be a hash of 7 to 64 hex digits");
  if (printable(request.ref) != request.ref || request.ref.size() > 500)
    throw Error("\"ref\" must name a branch or a tag");
  for (const Json* holder : {&body, &parameters}) {
    append(request.suite_ids, texts_at(*holder, "suiteIds"));
    append(request.case_ids, texts_at(*holder, "caseIds"));
  }
  const bool has_ids = !request.suite_ids.empty() || !request.case_ids.empty();
  const bool names_none = request.criteria.strategies.empty();
  for (const auto& [key, strategy] : {std::pair{"diffFiles", "changed"},
                                      {"minFlakeRate", "flaky"},
                                      {"withinDays", "recent"},
                                      {"tags", "tags"},
                                      {"suiteIds", "manual"},
                                      {"caseIds", "manual"}}) {
    if (names_none && !optional_at(parameters, key).is_null()) request.criteria.add(strategy);
  }
  if (request.criteria.strategies.empty())
    request.criteria.add(has_ids || !optional_at(body, "caseIds").is_null() ? "manual" : "all");
  if (request.criteria.has(Strategy::manual) && !has_ids)
    throw Error(R"(0 tests selected: the strategy `manual` needs "suiteIds" or "caseIds")");
  return request;
}

Json case_json(const std::string& suite, const TestPath& test) {
  return {{"id", case_id(suite, test)},
          {"name", runner_spelling(test)},
          {"testPath", test.text()},
          {"suiteId", suite_id(suite)},
          {"suiteName", suite}};
}

Json trigger_json(const TriggerStatus& status, PublicId id, std::string_view origin) {
  const bool finished = status.state != JobState::queued && status.state != JobState::running;
  const bool passed = status.state == JobState::passed;
  // A client that knows only the vendor's words must not take an error for a pass.
  Json json{{"id", std::to_string(id)},
            {"status", status.state == JobState::error ? "failed" : state_name(status.state)},
            {"runType", "selection"},
            {"isFinished", finished},
            {"exitCode", finished ? Json(passed ? 0 : 1) : Json()},
            {"createdAt", format_timestamp(status.trigger.created_at)},
            {"commit", status.trigger.commit.empty() ? Json() : Json(status.trigger.commit)},
            {"dashboardUrl", fmt::format("{}/runs/{}", origin, id)}};
  add_selection(status, json);
  add_results(status, json);
  if (finished && !passed)
    json["error"] = json["failedCases"] > 0 ? Json(counted(json["failedCases"], "case") + " failed") : json["message"];
  return json;
}

}  // namespace smart_tests
