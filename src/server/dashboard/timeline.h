#pragma once

// The values for the timeline of a queue's workers.

#include "domain/json.h"
#include "service/calls/health.h"

namespace smart_tests {

// `session` is the one whose page this is.
Json timeline_of(const QueueReport& queue, PublicId session);

}  // namespace smart_tests
