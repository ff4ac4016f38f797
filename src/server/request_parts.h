#pragma once

// Proxies often refuse a body of more than 1 MB. So our client sends the start of a long one ahead, in numbered parts,
// and then the request itself with the rest. Nothing is recorded until that arrives, and any replica may take each of
// them.

#include "server/http.h"
#include "store/store.h"

namespace smart_tests {

void keep_part(Store store, const Request& part);

// Puts the parts that the request names before its body. False if they come to more than `largest` bytes.
bool prepend_parts(Store store, Request& request, std::size_t largest);

}  // namespace smart_tests
