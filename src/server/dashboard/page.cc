#include "server/dashboard/page.h"

#include <map>

#include "base/arguments.h"
#include "base/error.h"
#include "base/text.h"

namespace smart_tests {

std::string Visit::suite() const {
  std::string named = request.parameter("suite");
  if (!named.empty()) return named;
  return suites.empty() ? "" : suites.front();
}

std::int64_t Visit::days() const {
  const std::string text = request.parameter("days");
  return text.empty() ? k_health_days : about("days", [&] { return parse_positive(text); });
}

std::int64_t Visit::number(const std::string& name) const {
  const auto value = parse_integer(names.at(name)).value_or(-1);
  if (value < 0) throw NotFound("there is no such {}", name);
  return value;
}

std::size_t Visit::offset() const {
  const std::string text = request.parameter("page");
  return text.empty() ? 0
                      : (std::min<std::int64_t>(INT32_MAX, about("page", [&] { return parse_positive(text); })) - 1) *
                            k_page_size;
}

std::string Visit::form(const std::string& name) const {
  const auto values = form_values(request.body);
  const auto found = values.find(name);
  return found != values.end() ? std::string(trim(found->second)) : "";
}

std::string Visit::link_with(const std::map<std::string, std::string>& changes) const {
  auto parameters = changes;
  parameters.insert(request.query.begin(), request.query.end());
  std::string link;
  for (const auto& segment : request.segments) link += "/" + percent_encoded(segment);
  if (link.empty()) link = "/";
  for (const auto& [name, value] : parameters) {
    if (!value.empty())
      link += fmt::format("{}{}={}", link.contains('?') ? '&' : '?', percent_encoded(name), percent_encoded(value));
  }
  return link;
}

Json Visit::pager(bool has_more) const {
  const std::size_t page = 1 + (offset() / k_page_size);
  if (page == 1 && !has_more) return {};
  return {{"number", page},
          {"before", page > 1 ? link_with({{"page", std::to_string(page - 1)}}) : ""},
          {"after", has_more ? link_with({{"page", std::to_string(page + 1)}}) : ""}};
}

Page redirect_to(std::string path) {
  return {.response =
              Response{.status = 303, .content_type = "text/plain", .headers = {{"Location", std::move(path)}}}};
}

}  // namespace smart_tests
