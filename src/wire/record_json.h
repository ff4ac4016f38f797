#pragma once

#include "domain/json.h"
#include "domain/session_record.h"

// Reports, plans and subsets, whole, as history files and the client have them. The readers throw Error.
namespace smart_tests {

// Null, the empty list and "" for a key that is missing or null.
const Json& optional_at(const Json& object, const char* key);
const Json& list_at(const Json& object, const char* key);
std::string text_at(const Json& object, const char* key);
std::string text_of(const Json& value, const char* key);

Json entry_of(const std::string& name, const std::optional<Micros>& duration, char verdict);
CaseResult result_of(const Json& entry, TestPath (*path_of)(const std::string&));

Json report_json(const Report& report);
Report report_from(const Json& json);

Json plan_json(const Plan& plan);
std::shared_ptr<const Plan> plan_from(const Json& json);

// It names its plan by uid.
Json subset_json(const Subset& subset);
Subset subset_from(const Json& json, std::shared_ptr<const Plan> plan);

}  // namespace smart_tests
