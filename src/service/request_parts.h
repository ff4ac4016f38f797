#pragma once

// Keeps the parts of a long request until the rest of it arrives. They are in the store, since any replica may take
// each of them.

#include <string>

#include "store/store.h"

namespace smart_tests {

// `body` is the id that the client has given to the whole body. Parts are numbered from 0.
void keep_request_part(Store store, std::string_view body, std::int64_t number, const std::string& content);

// Joins the first `count` parts, but stops once they are longer than `largest`. Throws StoreError if one is missing.
std::string joined_request_parts(Store store, std::string_view body, std::int64_t count, std::size_t largest);

}  // namespace smart_tests
