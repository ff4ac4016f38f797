#pragma once

#include "domain/json.h"
#include "domain/session_record.h"

// The JSON of whole reports, plans and subsets, as history files and our own client use it. The readers throw Error.
namespace smart_tests {

// For a key that is missing or null, these three return null, an empty list and "".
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

// The JSON of a subset names its plan by uid, and does not contain it.
Json subset_json(const Subset& subset);
Subset subset_from(const Json& json, std::shared_ptr<const Plan> plan);

}  // namespace smart_tests
