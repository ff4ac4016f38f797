#include "server/dashboard/page.h"

#include "base/arguments.h"
#include "base/error.h"
#include "base/text.h"
#include "server/dashboard/links.h"

namespace smart_tests {

std::string Visit::suite() const {
  std::string named = request.parameter("suite");
  if (!named.empty()) return named;
  return suites.empty() ? "" : suites.front();
}

std::string Visit::period_name() const {
  std::string named = request.parameter("period");
  return named.empty() ? std::to_string(k_health_days) : named;
}

Period Visit::period() const {
  const std::string name = period_name();
  return about("period", [&] { return name.contains('-') ? month_named(name) : Period{.days = parse_positive(name)}; });
}

std::int64_t Visit::number(const std::string& name) const {
  const auto value = parse_integer(names.at(name)).value_or(-1);
  if (value < 0) throw NotFound("there is no such {}", name);
  return value;
}

TestPath Visit::test() const {
  TestPath path = TestPath::parse(request.parameter("path"));
  if (path.empty()) throw NotFound("no test is named");
  return path;
}

Page redirect_to(const Visit& visit, std::string_view target) {
  return {.response = see_other(with_choices(target, visit.request))};
}

}  // namespace smart_tests
