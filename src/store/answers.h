#pragma once

#include "base/time.h"
#include "store/store.h"

// What was answered to requests with an idempotency key, for a client that did not hear it.
namespace smart_tests {

std::optional<std::string> earlier_answer(Store store, std::string_view request);

// Also drops those of over an hour ago.
void save_answer(Store store, std::string_view request, const std::string& answer, Instant now);

}  // namespace smart_tests
