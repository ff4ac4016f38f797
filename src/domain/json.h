#pragma once

// Converts domain values to and from JSON, for the store and for `export`.

// Users' stored data depends on the keys, so keys may be added but never renamed. A missing key reads as the default.

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

#include "domain/session_record.h"
#include "domain/trigger.h"

namespace smart_tests {

using Json = nlohmann::ordered_json;

// On one line, or indented by `indent`. Bytes that are not UTF-8, which Git allows in file names, become U+FFFD.
std::string json_text(const Json& json, int indent = -1);

// Throws Error, with the position, for text that is not JSON or is nested more than 200 deep.
Json parse_json(std::string_view text);

// These are defined for Alias, Build, Calibration, Commit, Session (without its build), Plan (without its lists),
// Subset (without its plan and ranks), Origin, RankedTest, PastBreak, SharedLoad, LoadTime, Criteria, Mark, SourceMap,
// Trigger and WorkspaceSettings. `from_json_value` throws Error for a value of the wrong shape.
template <typename Value>
Json to_json_value(const Value& value);
template <typename Value>
Value from_json_value(const Json& json);

// These do the same with text, so that their callers need not compile the JSON library.
template <typename Value>
std::string to_json_text(const Value& value);
template <typename Value>
Value from_json_text(std::string_view text);

std::string_view basis_name(Basis basis);
std::string_view fault_kind_name(FaultKind kind);
std::string_view state_name(JobState state);

}  // namespace smart_tests
