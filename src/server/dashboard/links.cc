#include "server/dashboard/links.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/text.h"
#include "domain/test_patterns.h"

namespace smart_tests {

std::string with_choices(std::string_view target, const Request& from) {
  const std::string_view address = before_first(target, "#");
  Request link;
  link.aim_at(address);
  for (const char* name : {"suite", "period", "branch", "flavor", "status"}) {
    if (!link.query.contains(name)) link.query.emplace(name, from.parameter(name));
  }
  const std::string_view anchor = target.substr(std::min(target.size(), address.size() + 1));
  return link.link_with({}) + (anchor.empty() ? "" : "#" + percent_encoded(anchor));
}

void pass_on_choices(Json& values, const Request& from) {
  for (const auto& [name, value] : values.items()) {
    if (value.is_structured()) pass_on_choices(value, from);
    if (value.is_string() && name.ends_with("href") && value.get_ref<const std::string&>().starts_with('/'))
      value = with_choices(value.get_ref<const std::string&>(), from);
  }
}

Json kept_fields(const Request& request, std::initializer_list<std::string_view> own) {
  Json fields = Json::array();
  for (const auto& [name, value] : request.query) {
    if (!value.empty() && name != "page" && name != "until" && std::ranges::find(own, name) == own.end())
      fields.push_back({{"name", name}, {"value", value}});
  }
  return fields;
}

std::string session_href(PublicId session) {
  return fmt::format("/sessions/{}", session);
}

std::string build_href(std::string_view name, std::int64_t row) {
  return "/builds/" + percent_encoded(name) + (row == 0 ? "" : fmt::format("?id={}", row));
}

std::string attempts_href(PublicId session, const TestPath& test) {
  return session_href(session) + "/attempts?path=" + percent_encoded(test.text());
}

std::string job_href(PublicId session, const TestPath& test) {
  return session_href(session) + "/job?path=" + percent_encoded(test.text());
}

std::string explain_href(PublicId subset, const TestPath& test) {
  return fmt::format("/explain?subset={}&path={}", subset, percent_encoded(test.text()));
}

Json test_link(const std::string& suite, const TestPath& test) {
  return {{"name", runner_spelling(test)},
          {"href", fmt::format("/test?suite={}&path={}", percent_encoded(suite), percent_encoded(test.text()))}};
}

std::string outside_href(const std::string& url) {
  return lower(url).starts_with("https://") || lower(url).starts_with("http://") ? url : "";
}

Json links_of(std::span<const Link> links) {
  Json list = Json::array();
  for (const auto& link : links)
    list.push_back({{"name", link.title.empty() ? link.url : link.title}, {"href", outside_href(link.url)}});
  return list;
}

}  // namespace smart_tests
