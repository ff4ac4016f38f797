#include "service/request_parts.h"

#include "base/digest.h"
#include "base/error.h"
#include "store/answers.h"
#include "system/environment.h"

namespace smart_tests {
namespace {

// Parts are kept with the answers to requests, since they too are needed for no more than an hour.
std::string key_of(std::string_view body, std::int64_t number) {
  return digest_of({"part", body, std::to_string(number)});
}

}  // namespace

void keep_request_part(Store store, std::string_view body, std::int64_t number, const std::string& content) {
  const std::string key = key_of(body, number);
  if (!earlier_answer(store, key)) save_answer(store, key, content, now());
}

std::string joined_request_parts(Store store, std::string_view body, std::int64_t count, std::size_t largest) {
  std::string joined;
  for (std::int64_t number = 0; number < count && joined.size() <= largest; ++number) {
    const auto part = earlier_answer(store, key_of(body, number));
    if (!part) throw StoreError("part {} of the request has not arrived", number);
    joined += *part;
  }
  return joined;
}

}  // namespace smart_tests
