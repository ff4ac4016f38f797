#include <nlohmann/json.hpp>
#include <set>

#include "base/text.h"
#include "server/routes.h"
#include "support.h"
#include "system/files.h"

namespace smart_tests {
namespace {

TEST(OpenApi, DescribesEveryRouteWithItsScopeAndNoOther) {
  std::set<std::string> served;
  for (const auto& route : all_routes())
    served.insert(
        fmt::format("{} {} {}", lower(route.method), route.path, route.scope ? scope_name(*route.scope) : ""));
  std::set<std::string> described;
  const Json document = parse_json(read_text(SMART_TESTS_OPENAPI));
  for (const auto& [path, methods] : document["paths"].items()) {
    for (const auto& [method, operation] : methods.items()) {
      if (method != "parameters")
        described.insert(fmt::format("{} {} {}", method, path, operation["x-scope"].get<std::string>()));
    }
  }
  EXPECT_EQ(described, served);
}

}  // namespace
}  // namespace smart_tests
