#pragma once

// Parses LCOV's tracefiles, as lcov 1 and 2, llvm-cov, grcov and Bazel write them.

#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

namespace smart_tests {

// What one test has done in one source file. A function counts as its first line, since the source says where it ends.
struct LcovRecord {
  std::string_view test;  // Empty if no TN line names one.
  std::string_view source;
  std::vector<std::uint32_t> executed;
  std::vector<std::uint32_t> not_executed;
};

// Throws Error, with the line's number, if the text is malformed or cut short.
void read_lcov(std::string_view text, const std::function<void(const LcovRecord&)>& take);

}  // namespace smart_tests
