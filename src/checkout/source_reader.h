#pragma once

#include <span>
#include <string>
#include <vector>

#include "checkout/git.h"
#include "checkout/summary_cache.h"
#include "domain/change.h"

namespace smart_tests {

// One repository's part of a change.
struct SourceRange {
  Git git;
  std::string folder;  // Relative to the main checkout.
  std::string base;    // Empty if everything is new.
  std::string tip;
};

struct SourceQuestion {
  std::span<const SourceRange> ranges;
  std::span<const std::string> edited;  // Sorted. Files to take from the working tree, not from `tip`.
  std::span<const std::string> tests;   // Sorted. Files that are tests even if their names do not say so.
};

// Whether a file counts as a test without being named in `SourceQuestion::tests`.
bool is_test_by_name(std::string_view path);

// Fills in the relevance of the test files to a known change. Nothing of the source but file names goes into it.
// Throws Error if Git cannot give the source.
void read_source(const SourceQuestion& question, SummaryCache& cache, Change& change);

}  // namespace smart_tests
