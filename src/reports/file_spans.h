#pragma once

// Finds what each test file costs besides its cases, from the times at which a runner's workers started and ended it.
// The time from when a worker became free until it started a file counts for that file, since the runner spends it on a
// new process, an environment or imports.

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "domain/json.h"
#include "reports/report_reader.h"

namespace smart_tests {

// A stretch of time that one worker spent on one file. A file may have several. Times are on any one clock.
struct FileSpan {
  std::string file;
  Micros start = 0;
  Micros end = 0;
  std::optional<std::int64_t> worker;  // A report names the worker of all its spans, or of none.
};

class FileSpans {
 public:
  void add(FileSpan span);
  // Adds a span from an object with `startTime` and `endTime` in milliseconds, and perhaps a `workerIndex`.
  void add(const std::string& file, const Json& object);
  // Notes time within the file's spans that a case reports as its own.
  void add_case(const std::string& file, std::optional<Micros> duration);
  // Notes when the runner began to start its workers. Without it, each worker's first file gets the usual wait.
  void begin_at(std::optional<Micros> time) { begin_ = time; }

  // Hands over the `load` of each file, and the time in which the runner was `busy`.
  void report(const CaseSink& sink);

 private:
  std::vector<FileSpan> spans_;
  std::map<std::string, Micros> time_in_cases_;
  std::optional<Micros> begin_;
};

// Reads milliseconds since 1970. Runners give 0 for a time that they do not know, so that reads as nothing.
std::optional<Micros> timestamp_in(const Json& object, const char* key);

}  // namespace smart_tests
