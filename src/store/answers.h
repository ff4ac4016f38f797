#pragma once

#include "base/time.h"
#include "store/store.h"

// Keeps the answers to requests that have an idempotency key, so that a client which retries gets the same answer.
namespace smart_tests {

std::optional<std::string> earlier_answer(Store store, std::string_view request);

// Also drops the answers that are more than an hour old.
void save_answer(Store store, std::string_view request, const std::string& answer, Instant now);

}  // namespace smart_tests
