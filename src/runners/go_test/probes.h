#pragma once

// Puts calls of go_tracer.go into a Go file. They go on the lines that are there, so every line keeps its number.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace smart_tests {

struct ProbedFunction {
  std::uint32_t line = 0;
  // Go does not tell of sockets, so these two go by the names that the function mentions.
  bool may_connect = false;
  bool may_listen = false;
};

struct ProbedFile {
  std::string text;
  std::vector<ProbedFunction> functions;  // Those at the top level. A closure counts as the function that holds it.
};

// The functions are numbered from `first_number`. `tests_of` is the import path that the file's tests belong to, or ""
// if it is no test file. A test then announces itself as "IMPORT_PATH NAME".
ProbedFile with_probes(std::string_view source, std::size_t first_number, std::string_view tests_of);

}  // namespace smart_tests
