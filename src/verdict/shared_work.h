#pragma once

// Tells of work for which no single session is responsible: a queue, and the files that were cut into parts.

#include "verdict/workers.h"

namespace smart_tests {

// The queue that the session has joined, or "".
std::string_view queue_of(const SessionRecord& record);

// The files of which some parts have results, and others do not.
std::vector<TestPath> files_lacking_parts(const Sessions& sessions);

}  // namespace smart_tests
