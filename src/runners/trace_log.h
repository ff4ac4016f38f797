#pragma once

// Reads the logs in which a runner's tracer says what each test has executed.
//
// A driver that sets `can_trace` starts its tracer when `Job::trace_root` is set. Each process writes a file
// `trace.ANYTHING.jsonl` in a folder directly below the job's scratch folder, such as that of its call. Paths are
// absolute or relative to the root, lines count from 1, and each line of the log is one of these objects:
//
//   {"file": PATH, "functions": [[FIRST, LAST], [LINE], ...]}
//       This file is loaded as code, and has these functions, whether or not they run. [LINE] stands for the named
//       function that holds the line. Functions are numbered from 0 through the whole log.
//   {"test": ID, "ran": [NUMBER, ...], "read": [PATH, ...], "loaded": [PATH, ...], "partial": BOOL, "urls": [URL, ...]}
//       ID is a test path, a file, or a name that the driver has noted in `as_given`. Any edit of a file that is `read`
//       affects the test, so a tracer that knows no functions names source files there. `partial` means that the test
//       may have used code of the repository that could not be followed. Several lines may be about one test.
//   {"import": PATH, "ran": ..., "read": ..., "loaded": ..., "partial": ...}
//       What ran while that file was imported, where later tests share the import. "" stands for set-up that all share.
//   {"finished": true, "isolated": BOOL, "ignores_types": BOOL}
//       The last line, without which the log is not used. domain/traces.h explains the two options.

#include <functional>
#include <span>

#include "checkout/spelling.h"
#include "impact/raw_traces.h"

namespace smart_tests {

// Gives the test that a tracer means, or the empty path if its trace is not to be kept.
using TestLookup = std::function<TestPath(const std::string& id)>;

// Throws Error, with the file's name, if a log is malformed.
RawTraces read_trace_logs(std::span<const std::string> logs, Spelling& spelling, const TestLookup& test_of);

}  // namespace smart_tests
