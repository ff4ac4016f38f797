#include "server/dashboard/templates.h"

#include <kainjow/mustache.hpp>
#include <map>
#include <nlohmann/json.hpp>

#include "base/text.h"
#include "base/unicode.h"

namespace smart_tests {
namespace {

namespace mustache = kainjow::mustache;

// Null and the empty string become false, so that a template can leave a section out when its value is missing.
mustache::data data_of(const Json& json) {
  if (json.is_boolean() || json.is_null()) return {json == true};
  if (json.is_number()) return {json_text(json)};
  if (json.is_string())
    return json.get_ref<const std::string&>().empty() ? mustache::data(false)
                                                      : mustache::data(valid_utf8(json.get_ref<const std::string&>()));
  mustache::data data(json.is_array() ? mustache::data::type::list : mustache::data::type::object);
  for (const auto& [key, value] : json.items()) {
    if (json.is_array()) data.push_back(data_of(value));
    if (json.is_object()) data.set(key, data_of(value));
  }
  return data;
}

mustache::data partial_of(std::string_view text) {
  return mustache::partial([text] { return std::string(text); });
}

}  // namespace

Response render_page(unsigned status, const std::string& name, const Json& values) {
  mustache::data data = data_of(values);
  data.set("content", partial_of(web_files().at(name + ".html")));
  for (const auto& [file, text] : web_files()) {
    if (file.starts_with('_')) data.set(std::string(before_first(file, ".")), partial_of(text));
  }
  mustache::mustache layout{std::string(web_files().at("layout.html"))};
  std::string body = layout.render(data);
  if (!layout.is_valid()) throw std::logic_error(layout.error_message());
  return {.status = status, .body = std::move(body), .content_type = "text/html; charset=utf-8"};
}

std::optional<Response> asset(const std::string& name) {
  const std::map<std::string_view, const char*> types{
      {"css", "text/css"}, {"js", "text/javascript"}, {"svg", "image/svg+xml"}};
  const auto type = types.find(after_last(name, "."));
  const auto file = web_files().find(name);
  if (type == types.end() || file == web_files().end()) return std::nullopt;
  return Response{
      .body = std::string(file->second), .content_type = type->second, .headers = {{"Cache-Control", "max-age=600"}}};
}

}  // namespace smart_tests
