#pragma once

// Traces Go's tests by building them from copies of the repository's files that have probes, through -overlay.

#include "runners/go_test/command.h"

namespace smart_tests {

// Probes change the test binaries, and with them the keys of Go's cache of results. So only a command that does not use
// that cache is traced. Nor is one with -cover, which ignores an overlay or would count the probes.
bool can_be_traced(const GoCommand& command);

// What a call needs in order to be traced.
struct GoTracer {
  Words flags;
  Words variables;
};

// It is empty if the job asks for no traces, or if the copies do not compile. The job then asks for none any more.
GoTracer go_tracer_for(Job& job);

// Writes the log of all the job's traced calls so far.
void write_go_trace_log(const Job& job);

}  // namespace smart_tests
