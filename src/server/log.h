#pragma once

#include "domain/json.h"

namespace smart_tests {

// One line of JSON on standard error, with the time, the level, the event and these fields.
void log_event(std::string_view level, std::string_view event, const Json& fields);

}  // namespace smart_tests
