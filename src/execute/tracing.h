#pragma once

// The part that traces play in commands: deciding whether a run is traced, and reading and sending its traces.
// Traces only make selections better, so any trouble with them is a warning.

#include <optional>

#include "execute/test_run.h"
#include "impact/raw_traces.h"

namespace smart_tests {

// Sets the job's `trace_root` if the run may be traced, as far as that is known before the tests are chosen.
void allow_tracing(Context& context, const TestRun& run);

// Decides whether the run is traced, now that its tests are chosen.
void decide_on_tracing(Context& context, TestRun& run, const Session& session, const SubsetAnswer& answer);

// Sends what the tracers of the first attempt have logged, and turns tracing off for any later attempt.
void record_traces_of(Context& context, const TestRun& run, std::span<const Report> reports);

// `started_at` is when the traced tests began. Returns how many tests have a trace. Throws Error.
std::size_t record_traces(Context& context, const SessionName& session, const RawTraces& raw, Instant started_at,
                          double slowdown = 0);

}  // namespace smart_tests
