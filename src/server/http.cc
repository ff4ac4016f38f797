#include "server/http.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "base/text.h"
#include "domain/json.h"

namespace smart_tests {

std::string Request::header(const std::string& name) const {
  const auto found = headers.find(name);
  return found != headers.end() ? found->second : "";
}

std::string Request::parameter(const std::string& name) const {
  const auto found = query.find(name);
  return found != query.end() ? found->second : "";
}

void Request::aim_at(std::string_view target) {
  path = before_first(target, "?");
  segments.clear();
  for (const auto segment : split(path, "/")) {
    if (!segment.empty()) segments.push_back(percent_decoded(segment));
  }
  query = form_values(target.substr(std::min(target.size(), path.size() + 1)));
}

std::multimap<std::string, std::string> form_values(std::string_view encoded) {
  std::multimap<std::string, std::string> values;
  const std::string spaced = replace_all(encoded, "+", " ");
  for (const auto pair : split(spaced, "&")) {
    const auto name = before_first(pair, "=");
    values.emplace(percent_decoded(name), percent_decoded(pair.substr(std::min(pair.size(), name.size() + 1))));
  }
  return values;
}

Response refusal(unsigned status, std::string_view reason) {
  return {.status = status, .body = json_text({{"reason", reason}, {"error", reason}})};
}

Response see_other(std::string target) {
  return {.status = 303, .content_type = "text/plain", .headers = {{"Location", std::move(target)}}};
}

std::string Request::form(const std::string& name) const {
  const auto values = form_values(body);
  const auto found = values.find(name);
  return found != values.end() ? std::string(trim(found->second)) : "";
}

std::string Request::link_with(const std::map<std::string, std::string>& changes) const {
  auto parameters = changes;
  parameters.insert(query.begin(), query.end());
  std::string link;
  for (const auto& segment : segments) link += "/" + percent_encoded(segment);
  if (link.empty()) link = "/";
  for (const auto& [name, value] : parameters) {
    if (!value.empty())
      link += fmt::format("{}{}={}", link.contains('?') ? '&' : '?', percent_encoded(name), percent_encoded(value));
  }
  return link;
}

}  // namespace smart_tests
