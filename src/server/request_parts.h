#pragma once

// Proxies often refuse a body of more than 1 MB. So our client sends the start of a long one ahead, in numbered parts,
// and then the request itself with the rest. Nothing is recorded until that arrives, and any replica may take each of
// them.

#include "server/http.h"
#include "service/store_service.h"

namespace smart_tests {

void keep_part(StoreService& service, const Request& part);

// Puts the parts that the request names before its body. Returns false if they come to more than `largest` bytes.
bool prepend_parts(StoreService& service, Request& request, std::size_t largest);

}  // namespace smart_tests
