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

Json Visit::pager(bool has_more) const {
  const std::size_t page = 1 + (offset() / k_page_size);
  if (page == 1 && !has_more) return {};
  return {{"number", page},
          {"before", page > 1 ? request.link_with({{"page", std::to_string(page - 1)}}) : ""},
          {"after", has_more ? request.link_with({{"page", std::to_string(page + 1)}}) : ""}};
}

Page redirect_to(std::string path) {
  return {.response =
              Response{.status = 303, .content_type = "text/plain", .headers = {{"Location", std::move(path)}}}};
}

}  // namespace smart_tests
