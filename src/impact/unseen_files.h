#pragma once

// A file that is in no trace may be unused. It may also be compiled into something else, or be read before the tracer
// starts or by a library that it cannot see into. These tell the first from the others.

#include "impact/traced_code.h"

namespace smart_tests {

// Whether the traces would have this file if a test had loaded it.
bool would_be_seen_as_code(const TracedCode& code, const std::string& path);

// Whether the traces would have this file if a test had read it.
bool would_be_seen_as_data(const Traces& traces, const std::string& path);

}  // namespace smart_tests
