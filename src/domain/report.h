#pragma once

// Test results in the form that all report readers produce, whatever the runner, together with where each report came
// from.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/describe.h"
#include "base/rare.h"
#include "base/time.h"
#include "domain/ci_job.h"
#include "domain/file_part.h"
#include "domain/test_path.h"

namespace smart_tests {

// The numeric values are stored, so add new ones only at the end.
enum class Status : std::uint8_t {
  passed,
  failed,
  skipped,
  retried,  // A failed attempt that the runner repeated. The same report also has the case's final result.
};

// What a failure or a skip is due to. The numeric values are stored, so add new ones only at the end.
enum class Cause : std::uint8_t {
  test,      // The test itself failed, or chose to be skipped.
  setup,     // A hook or a fixture that runs for the test failed.
  teardown,  // Cleaning up after the test failed, perhaps for what other tests left behind.
  no_test,   // The case is no test at all. It stands for an error such as a file that did not load.
  stop,      // The runner stopped before it got to the test.
  // The runner skips a test in this way after another test has failed, but may also do so for other reasons.
  another_failure,
  dependency,  // The test was skipped because one that it depends on has not passed.
};

struct CaseResult {
  TestPath path;
  Status status = Status::passed;
  Cause cause = Cause::test;
  bool quarantined = false;  // A quarantine covered it when it was recorded.
  std::optional<Micros> duration;
  Rare<std::string> source;  // The file that defines the case, where the path names none.
  // Tells apart cases that have the same path but are not retries of each other. It may be a browser or a module.
  Rare<std::string> variant;
  std::string output;
  std::string errors;
  std::optional<Instant> started_at;
  Rare<std::string> data;  // A JSON object, or empty. It is only shown by --dry-run, and not stored.
  std::vector<std::string> tags;

  // Whether this result only records that the runner had no tests to run, and was told that this is fine.
  [[nodiscard]] bool stands_for_no_tests() const { return status == Status::passed && cause == Cause::no_test; }
  // All attempts of one case have the same id.
  [[nodiscard]] std::uint64_t id() const;
};

// A shell uses exit codes from this one up for a program that could not start or was killed.
constexpr int k_first_shell_code = 126;

// How one call of the runner ended. Only `run` can know this.
struct RunnerExit {
  std::int64_t call = 0;  // The call's number within the upload. All reports of one call have the same ending.
  int exit_code = 0;      // As a shell gives it: 128 plus the signal's number if the runner was killed.
  std::string doubt;      // A reason to think that failed tests do not fully explain a bad exit code, or empty.
  bool repeat = false;    // The call is one of the runs of --repeat, which must all pass.
  Micros elapsed = 0;     // How long the runner took, without any time that it waited for us.
};
DESCRIBE_FIELDS(RunnerExit, call, exit_code, doubt, repeat, elapsed);

// Where a report came from. This tells a retry from another run of a test with the same name.
struct Origin {
  CiJob job;
  // The reports of one upload share this number, and a later upload of the same worker has a higher one. Our client
  // uses the time on its own clock. It is 0 in history files and in store format 1, where only the order of the reports
  // is known.
  std::int64_t upload = 0;
  Instant written_at = 0;     // On the same clock as `upload`; 0 if the uploader did not have the file.
  bool is_continued = false;  // This report is a chunk, and the next report to arrive belongs to the same upload.
  std::optional<RunnerExit> ending;
  std::string stopped_early;  // The sign in the report that the runner did not finish its tests, or empty.
  // If the early stop is only inferred, these are the stable parts of some cases that the report lacks. The stop no
  // longer counts once those cases have run.
  std::vector<std::string> lacks;
  // The time on the clock in which the runner loaded and ran the report's tests, without its own start. 0 if unknown.
  Micros busy = 0;
  Micros cached = 0;       // The part of the report's durations that the runner only replayed from its cache.
  Micros elapsed = 0;      // How long `run` had taken at this upload, our own work included. 0 for any other command.
  bool is_traced = false;  // The runner recorded traces meanwhile.
  bool is_slowed = false;  // That is known to slow it much, so the durations are not the usual ones.
  // A worker of a queue counts its batches from 1. Only the uploads of one batch are retries of each other.
  std::int64_t batch = 0;
  std::vector<FilePart> parts;  // The files of which the runner took only some cases. Their `names` are left out.
};
DESCRIBE_FIELDS(Origin, job, upload, written_at, is_continued, ending, stopped_early, lacks, busy, cached, elapsed,
                is_traced, is_slowed, batch, parts);

// The time that it took to load a file, class or package, and to run the set-up that its cases share.
struct LoadTime {
  TestPath group;
  Micros time = 0;
};
DESCRIBE_FIELDS(LoadTime, group, time);

// One report file.
struct Report {
  std::string name;
  std::string runner;  // Empty for the results of a plain history file.
  std::string group;
  std::string error;  // Why the file was refused. It then has no cases.
  std::string digest;
  Instant time = 0;  // When its tests ran, or else when it was written. Never compared between machines.
  Origin origin;
  std::vector<CaseResult> cases;
  std::vector<LoadTime> loads;  // No case's duration includes these.

  [[nodiscard]] bool has_failure() const;
};

// Reports with the same content from the same job have the same digest, so recording a report again changes nothing.
std::string content_digest(const Report& report);

// `cases` is the sum of `passed`, `failed` and `skipped`. The `flaky` cases are also counted in `passed`.
struct CaseCounts {
  std::size_t cases = 0;
  std::size_t passed = 0;
  std::size_t failed = 0;
  std::size_t skipped = 0;
  std::size_t flaky = 0;
  Micros duration = 0;

  void add(const Report& report);
  void add(const CaseCounts& more);
};
DESCRIBE_FIELDS(CaseCounts, cases, passed, failed, skipped, flaky, duration);

}  // namespace smart_tests
