#pragma once

// The server's log: one line of JSON for each event, on standard error.

#include "domain/json.h"

namespace smart_tests {

// Logs the time, the level, the event's name and these fields. Any thread may call it.
void log_event(std::string_view level, std::string_view event, const Json& fields);

}  // namespace smart_tests
