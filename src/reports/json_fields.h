#pragma once

// Lenient access to the fields of JSON reports. Reporters omit keys that they have no value for, so a missing key reads
// as empty.

#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <vector>

#include "base/time.h"
#include "domain/json.h"

namespace smart_tests {

const Json& field(const Json& object, const char* key);
const Json& list_in(const Json& object, const char* key);
std::string text_in(const Json& object, const char* key);
std::vector<std::string> texts_in(const Json& object, const char* key);

// `per_second` is 1000 for milliseconds.
std::optional<Micros> duration_in(const Json& object, const char* key, double per_second);

// Joins the strings of a list, or the values of these keys in its objects, with a line for each. The result is clipped.
std::string lines_in(const Json& object, const char* list, std::initializer_list<const char*> keys = {});

}  // namespace smart_tests
