#pragma once

// Reads the source that traces are about: when they are recorded, and when a change is placed in them.

#include <span>

#include "checkout/source_scope.h"
#include "checkout/workspace.h"
#include "domain/change.h"
#include "impact/raw_traces.h"

namespace smart_tests {

// Places a tracer's lines in the working tree. A file that was written after `started_at` is not trusted to have those
// lines. Throws Error if Git cannot read the checkout.
Traces traces_from(const RawTraces& raw, const Workspace& workspace, Instant started_at);

struct TestLinks {
  std::vector<TestEvidence> evidence;
  std::optional<Impact> impact;  // None if there are no traces, or they cannot be used.
  std::string problem;           // Why they cannot be used.
};

// Finds what links each of the sorted `candidates` to the change. `traces` may be empty. Throws Error if Git cannot
// give the source.
TestLinks link_tests(const SourceScope& scope, const Change& change, std::span<const TestPath> candidates,
                     const Traces& traces);

// Whether `link_tests` would read only the files of the candidates that have a relevance, since there are many.
bool needs_relevance(std::span<const TestPath> candidates);

}  // namespace smart_tests
