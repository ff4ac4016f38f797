#pragma once

// Traces as a runner's tracer gives them, with functions by their lines, and how they become Traces.

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "domain/traces.h"

namespace smart_tests {

struct RawTraces {
  struct Function {
    std::uint32_t file = 0;
    std::uint32_t first_line = 0;
    // 0 if the function is the definition that starts on, or else holds, the first line.
    std::uint32_t last_line = 0;
  };

  // What a test has done, or else the import of a file.
  struct Entry {
    TracedTest test;
    std::string imported;
    std::vector<std::uint32_t> ran;   // Places in `functions`.
    std::vector<std::uint32_t> read;  // These two have places in `files`.
    std::vector<std::uint32_t> loaded;
  };

  std::vector<std::string> files;  // Relative to the repository.
  std::vector<std::uint32_t> code_files;
  std::vector<Function> functions;
  std::vector<Entry> entries;  // In the order in which they ran.
  bool is_isolated = false;
  bool ignores_types = false;
};

// A file of the repository, as it was while the tests ran.
struct TracedSource {
  std::string blob;
  std::string text;  // Needed only for code. Without it, each of its functions stands for the whole file.
};

// `sources` has those of the traced files and folders that belong to the repository, by path.
Traces place_traces(const RawTraces& raw, const std::map<std::string, TracedSource>& sources);

}  // namespace smart_tests
