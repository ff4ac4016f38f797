#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/arguments.h"
#include "base/error.h"
#include "base/text.h"
#include "server/routes.h"
#include "service/branch_tests.h"
#include "service/triggers.h"
#include "wire/trigger_json.h"

namespace smart_tests {
namespace {

Response run_response(Exchange& exchange, PublicId id, bool waited) {
  const TriggerStatus status =
      exchange.service.in(Access::read, [&](Store store) { return trigger_status(store, id); });
  return {.status = waited && status.state != JobState::passed ? 422U : 200U,
          .body = json_text(trigger_json(status, id, exchange.request.origin))};
}

Response later(PublicId id) {
  return {.ask_again = fmt::format("/api/v1/ci/runs/{}?wait=true", id)};
}

Response trigger(Exchange& exchange) {
  const TriggerRequest request = trigger_request_from(exchange.request.body.empty() ? Json::object() : exchange.body());
  // The key is kept here, since the answer to a repeated request may be another.
  const auto create = [&] {
    return std::to_string(
        exchange.service.in(Access::write, [&](Store store) { return create_trigger(store, request); }));
  };
  const std::string key = exchange.request.header("idempotency-key");
  const PublicId id =
      parse_integer(key.empty() ? create() : exchange.service.idempotently("trigger " + key, create)).value_or(0);
  return request.wait ? later(id) : run_response(exchange, id, false);
}

Response get_run(Exchange& exchange) {
  const PublicId id = exchange.id("run");
  const bool wait = exchange.request.parameter("wait") == "true";
  if (wait && !exchange.service.in(Access::read, [&](Store store) { return has_trigger_finished(store, id); }))
    return later(id);
  return run_response(exchange, id, wait);
}

Response page_of(const Request& request, std::size_t total, const std::function<Json(std::size_t)>& item) {
  const auto number = [&](const char* name, std::int64_t usual, std::int64_t most) {
    const std::string text = request.parameter(name);
    return static_cast<std::size_t>(
        std::min(most, text.empty() ? usual : about(name, [&] { return parse_positive(text); })));
  };
  const std::size_t page = number("page", 1, INT32_MAX);
  const std::size_t size = number("pageSize", 20, 200);
  Json items = Json::array();
  for (std::size_t n = (page - 1) * size; n < std::min(total, page * size); ++n) items.push_back(item(n));
  return json_response({{"data", std::move(items)}, {"page", page}, {"pageSize", size}, {"total", total}});
}

Response list_suites(Exchange& exchange) {
  const auto names = exchange.service.health.suites();
  return page_of(exchange.request, names.size(),
                 [&](std::size_t n) -> Json { return {{"id", suite_id(names[n])}, {"name", names[n]}}; });
}

Response list_cases(Exchange& exchange) {
  const std::string wanted = exchange.request.parameter("suiteId");
  const std::string search = exchange.request.parameter("search");
  const auto suites = exchange.service.health.suites();
  std::vector<std::pair<const std::string*, TestPath>> cases;
  for (const auto& suite : suites) {
    if (!wanted.empty() && wanted != suite && wanted != suite_id(suite)) continue;
    for (auto& test :
         exchange.service.in(Access::write, [&](Store store) { return tests_of_branch(store, suite, ""); })) {
      if (search.empty() || runner_spelling(test).contains(search)) cases.emplace_back(&suite, std::move(test));
    }
  }
  return page_of(exchange.request, cases.size(),
                 [&](std::size_t n) { return case_json(*cases[n].first, cases[n].second); });
}

}  // namespace

std::vector<Route> trigger_routes() {
  return {
      {.method = "POST", .path = "/api/v1/ci/trigger", .scope = Scope::write, .handle = trigger, .keeps_own_key = true},
      {.method = "GET", .path = "/api/v1/ci/runs/{run}", .scope = Scope::read, .handle = get_run},
      {.method = "GET", .path = "/api/v1/suites", .scope = Scope::read, .handle = list_suites},
      {.method = "GET", .path = "/api/v1/cases", .scope = Scope::read, .handle = list_cases}};
}

}  // namespace smart_tests
