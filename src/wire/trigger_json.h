#pragma once

// The JSON of the trigger API's requests and answers.

#include "domain/json.h"
#include "service/triggers.h"

namespace smart_tests {

// Throws Error for a body that does not follow docs/triggers.md.
TriggerRequest trigger_request_from(const Json& body);

Json case_json(const std::string& suite, const TestPath& test);

// `origin` is this server, as the client names it.
Json trigger_json(const TriggerStatus& status, PublicId id, std::string_view origin);

}  // namespace smart_tests
