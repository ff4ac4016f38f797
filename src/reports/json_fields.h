#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <vector>

#include "base/time.h"
#include "domain/json.h"

// Reporters leave out what they have nothing to say about, so a key that is missing reads as empty.
namespace smart_tests {

const Json& field(const Json& object, const char* key);
const Json& list_in(const Json& object, const char* key);
std::string text_in(const Json& object, const char* key);
std::vector<std::string> texts_in(const Json& object, const char* key);

// `per_second` is 1000 for milliseconds.
std::optional<Micros> duration_in(const Json& object, const char* key, double per_second);

// The texts of a list, or of these keys of its objects, a line each and clipped.
std::string lines_in(const Json& object, const char* list, std::initializer_list<const char*> keys = {});

}  // namespace smart_tests
