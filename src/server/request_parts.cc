#include "server/request_parts.h"

#include "base/error.h"
#include "base/text.h"
#include "service/request_parts.h"

namespace smart_tests {

void keep_part(StoreService& service, const Request& part) {
  const auto number = parse_integer(part.header("smart-tests-part"));
  if (!number) throw Error("a part needs its number in Smart-Tests-Part");
  service.in(Access::write,
             [&](Store store) { keep_request_part(store, part.header("smart-tests-body"), *number, part.body); });
}

bool prepend_parts(StoreService& service, Request& request, std::size_t largest) {
  const std::int64_t count = parse_integer(request.header("smart-tests-parts-before")).value_or(0);
  if (count <= 0) return true;
  request.body.insert(0, service.in(Access::read, [&](Store store) {
    return joined_request_parts(store, request.header("smart-tests-body"), count, largest);
  }));
  return request.body.size() <= largest;
}

}  // namespace smart_tests
