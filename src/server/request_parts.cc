#include "server/request_parts.h"

#include "base/digest.h"
#include "base/error.h"
#include "base/text.h"
#include "store/answers.h"
#include "system/environment.h"

namespace smart_tests {
namespace {

// Parts are kept with the answers to requests, since they too are needed for no more than an hour.
std::string key_of(const Request& request, std::int64_t number) {
  return digest_of({"part", request.header("smart-tests-body"), std::to_string(number)});
}

}  // namespace

void keep_part(Store store, const Request& part) {
  const auto number = parse_integer(part.header("smart-tests-part"));
  if (!number) throw Error("a part needs its number in Smart-Tests-Part");
  if (!earlier_answer(store, key_of(part, *number))) save_answer(store, key_of(part, *number), part.body, now());
}

bool prepend_parts(Store store, Request& request, std::size_t largest) {
  const std::int64_t count = parse_integer(request.header("smart-tests-parts-before")).value_or(0);
  if (count <= 0) return true;
  std::string body;
  store.database.transact(Access::read, store.workspace, [&] {
    body.clear();
    for (std::int64_t number = 0; number < count && body.size() <= largest; ++number) {
      const auto part = earlier_answer(store, key_of(request, number));
      if (!part) throw StoreError("part {} of the request has not arrived", number);
      body += *part;
    }
  });
  request.body.insert(0, body);
  return request.body.size() <= largest;
}

}  // namespace smart_tests
