#pragma once

// Decides which full runs are traced, so that tracing costs a suite at most a quarter of its time.

#include <optional>

#include "domain/session_record.h"

namespace smart_tests {

struct RunToTrace {
  std::string code;
  Instant time = 0;
  bool is_on_default_branch = false;
  bool has_untraced_time = false;  // The time of an untraced full run is known.
  double lot = 0;                  // A number from 0 to 1 on which all workers of the run agree.
};

bool is_costly(const PackedTraces& traces);

// `latest` are the traces that a selection would use now.
bool should_trace(const RunToTrace& run, const std::optional<PackedTraces>& latest);

// The time of a traced run over that of a plain one, or 0 if that is not known. A small difference counts as none,
// since it may be chance.
double slowdown_of(Micros traced, Micros plain);

}  // namespace smart_tests
