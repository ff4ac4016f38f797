#include "reports/json_fields.h"

#include "base/error.h"
#include "reports/report_values.h"

namespace smart_tests {

const Json& field(const Json& object, const char* key) {
  static const Json k_null;
  const auto found = object.find(key);
  return found != object.end() ? *found : k_null;
}

const Json& list_in(const Json& object, const char* key) {
  const Json& list = field(object, key);
  if (!list.is_array() && !list.is_null()) throw Error("\"{}\" must be a list", key);
  return list;
}

std::string text_in(const Json& object, const char* key) {
  const Json& value = field(object, key);
  return value.is_string() ? value.get<std::string>() : "";
}

std::vector<std::string> texts_in(const Json& object, const char* key) {
  std::vector<std::string> texts;
  for (const auto& item : list_in(object, key)) {
    if (item.is_string()) texts.push_back(item);
  }
  return texts;
}

std::optional<Micros> duration_in(const Json& object, const char* key, double per_second) {
  const Json& value = field(object, key);
  return value.is_number() ? micros_from_seconds(value.get<double>() / per_second) : std::nullopt;
}

std::string lines_in(const Json& object, const char* list, std::initializer_list<const char*> keys) {
  ClippedText text;
  for (const auto& item : list_in(object, list)) {
    if (item.is_string()) text.append_line(item.get<std::string>());
    for (const char* key : keys) text.append_line(text_in(item, key));
  }
  return text.take();
}

}  // namespace smart_tests
