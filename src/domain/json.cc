#include "domain/json.h"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/text.h"
#include "domain/json_codec.h"
#include "domain/session_record.h"

namespace smart_tests {
namespace {

constexpr int k_deepest_json = 200;

std::string_view cause_of(const Json::exception& error) {
  const std::string_view message = error.what();
  return before_first(message.substr(message.find("] ") + 2), "; last read");
}

// Copying and printing a JSON value are recursive, so the nesting must be limited before the value is built.
void check_nesting(std::string_view text) {
  int depth = 0;
  bool quoted = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (letter == '\\') ++at;
    if (letter == '"') quoted = !quoted;
    if (quoted) continue;
    if (letter == ']' || letter == '}') --depth;
    if ((letter == '[' || letter == '{') && ++depth > k_deepest_json) {
      throw Error("JSON nested deeper than the limit of {}", k_deepest_json);
    }
  }
}

}  // namespace

std::string json_text(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

Json parse_json(std::string_view text) {
  check_nesting(text);
  try {
    return Json::parse(text);
  } catch (const Json::exception& error) {
    throw Error("not valid JSON: {}", cause_of(error));
  }
}

template <typename Value>
Json to_json_value(const Value& value) {
  return write(value);
}

template <typename Value>
Value from_json_value(const Json& json) {
  try {
    Value value;
    read(json, value);
    return value;
  } catch (const Json::exception& error) {
    throw Error("{}", cause_of(error));
  }
}

template <typename Value>
std::string to_json_text(const Value& value) {
  return json_text(write(value));
}

template <typename Value>
Value from_json_text(std::string_view text) {
  return from_json_value<Value>(parse_json(text));
}

std::string_view state_name(JobState state) {
  return names_of(state).at(static_cast<std::size_t>(state));
}

std::string_view basis_name(Basis basis) {
  return names_of(basis).at(static_cast<std::size_t>(basis));
}

std::string_view fault_kind_name(FaultKind kind) {
  return names_of(kind).at(static_cast<std::size_t>(kind));
}

#define SMART_TESTS_JSON_VALUE(Value)                 \
  template Json to_json_value(const Value&);          \
  template Value from_json_value<Value>(const Json&); \
  template std::string to_json_text(const Value&);    \
  template Value from_json_text<Value>(std::string_view)

SMART_TESTS_JSON_VALUE(Alias);
SMART_TESTS_JSON_VALUE(Build);
SMART_TESTS_JSON_VALUE(Calibration);
SMART_TESTS_JSON_VALUE(Commit);
SMART_TESTS_JSON_VALUE(Origin);
SMART_TESTS_JSON_VALUE(PackedTraces);
SMART_TESTS_JSON_VALUE(PastBreak);
SMART_TESTS_JSON_VALUE(SharedLoad);
SMART_TESTS_JSON_VALUE(LoadTime);
SMART_TESTS_JSON_VALUE(Plan);
SMART_TESTS_JSON_VALUE(RankedTest);
SMART_TESTS_JSON_VALUE(Session);
SMART_TESTS_JSON_VALUE(Subset);
SMART_TESTS_JSON_VALUE(Criteria);
SMART_TESTS_JSON_VALUE(Mark);
SMART_TESTS_JSON_VALUE(SourceMap);
SMART_TESTS_JSON_VALUE(Trigger);
SMART_TESTS_JSON_VALUE(WorkspaceSettings);

}  // namespace smart_tests
