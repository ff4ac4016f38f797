#pragma once

// A cached result is computed for the first test that needs it, and the other tests get it without executing that code.
// This adds those tests to the traces of the functions and files that the result came from.

#include <span>

#include "domain/traces.h"
#include "impact/outline.h"

namespace smart_tests {

struct PlacedFunction {
  TracedFunction* traced = nullptr;
  const Outline* outline = nullptr;
  BlockId block = 0;
  bool is_test_code = false;
};

// `functions` point into `traces`.
void share_kept_results(std::span<const PlacedFunction> functions, Traces& traces);

}  // namespace smart_tests
