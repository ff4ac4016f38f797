#include "server/http.h"

#include <nlohmann/json.hpp>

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

Response refusal(unsigned status, std::string_view reason) {
  return {.status = status, .body = json_text({{"reason", reason}, {"error", reason}})};
}

}  // namespace smart_tests
