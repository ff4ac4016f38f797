#pragma once

// Which functions each test of a suite has executed, and which files it has read. A function is known by a hash of its
// name, not by its line, so traces can be placed in later versions of the code without the version that they came from.
// They hold paths and hashes, but no source.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/describe.h"
#include "domain/test_path.h"

namespace smart_tests {

// A place in `Traces::tests`.
using TraceNumber = std::uint32_t;

// A set of tests, as runs of consecutive numbers. Neighbouring tests execute much the same, so there are few runs.
struct TestRuns {
  std::vector<std::uint32_t> lengths;  // In turn, how many tests are not in the set, and how many are.
  std::uint32_t end = 0;               // The sum of the lengths.

  // Runs must be added in ascending order. What is in the set already is passed over.
  void add(TraceNumber first, std::uint32_t count = 1);
  void for_each_run(const auto& take) const {
    TraceNumber at = 0;
    for (std::size_t n = 0; n + 1 < lengths.size(); n += 2) {
      take(at + lengths[n], lengths[n + 1]);
      at += lengths[n] + lengths[n + 1];
    }
  }
  [[nodiscard]] bool empty() const { return lengths.empty(); }
  [[nodiscard]] bool contains(TraceNumber test) const;
  void include(const TestRuns& other);
};
DESCRIBE_FIELDS(TestRuns, lengths, end);

// Who has executed a function, or has read or loaded a file.
struct Users {
  TestRuns tests;
  // Sorted. The files that did so while they were imported. "" stands for the runner's own set-up.
  std::vector<std::string> imports;

  [[nodiscard]] bool empty() const { return tests.empty() && imports.empty(); }
};
DESCRIBE_FIELDS(Users, tests, imports);

struct TracedFunction {
  std::uint32_t key = 0;  // These two are those of its block; see impact/outline.h.
  std::uint32_t digest = 0;
  bool holds_body = false;           // The inner lines of its block are all its own.
  std::vector<std::uint32_t> calls;  // Sorted. The hashes of the names of functions that it mentions.
  Users executed_by;
};
DESCRIBE_FIELDS(TracedFunction, key, digest, holds_body, calls, executed_by);

struct TracedFile {
  std::string path;
  std::string blob;                      // Git's id of its content, or "" if that was not committed.
  std::vector<std::uint32_t> variables;  // Sorted. The digests of the statements that set its top-level variables.
  bool is_code = false;                  // It was loaded as code.
  // Sorted by key, with those that nothing has executed. Key 0 is the file, whose `calls` are those outside functions.
  std::vector<TracedFunction> functions;
  Users read_by;    // Any edit of the file may affect these.
  Users loaded_by;  // Unless tests are isolated, only the first to import it is known.

  // Gives null if there is none.
  [[nodiscard]] const TracedFunction* function(std::uint32_t key) const;
};
DESCRIBE_FIELDS(TracedFile, path, blob, variables, is_code, functions, read_by, loaded_by);

struct TracedTest {
  TestPath path;
  bool is_partial = false;        // It did what could not be followed, as in a child process or on a server.
  std::vector<std::string> urls;  // Sorted. The paths of the pages that it visited.
};
DESCRIBE_FIELDS(TracedTest, path, is_partial, urls);

struct Traces {
  std::vector<TracedTest> tests;  // In the order in which they ran.
  std::vector<TracedFile> files;  // Sorted by path. A folder that a test has listed is here too.
  bool is_isolated = false;       // Each test loads all its modules anew.
  bool ignores_types = false;     // The runner drops TypeScript's types without checking them.
  // Tests have executed code that Git does not have. It may have been built from any source.
  bool runs_built_code = false;

  // Gives null if there is none.
  [[nodiscard]] const TracedFile* file(std::string_view path) const;
  // Adds the traces that another worker has made of the same code.
  void merge(Traces other);
};
DESCRIBE_FIELDS(Traces, tests, files, is_isolated, ignores_types, runs_built_code);

std::string pack_traces(const Traces& traces);
// Throws StoreError if the bytes are damaged.
Traces unpack_traces(std::string_view bytes);

}  // namespace smart_tests
