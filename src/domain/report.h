#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/rare_text.h"
#include "base/time.h"
#include "domain/ci_job.h"
#include "domain/test_path.h"

namespace smart_tests {

// Stored by value: append only.
enum class Status : std::uint8_t {
  passed,
  failed,
  skipped,
  retried,  // A failed attempt that the runner repeated; the case's last word is another result of the same report.
};

// What a failure or a skip is due to. Stored by value: append only.
enum class Cause : std::uint8_t {
  test,             // The test itself failed, or chose to be skipped.
  setup,            // A hook or a fixture that runs for the test failed.
  teardown,         // Cleaning up after the test failed, perhaps for what other tests left behind.
  no_test,          // The case is no test at all. It stands for an error such as a file that did not load.
  stop,             // The runner stopped before it got to the test.
  another_failure,  // The runner skips a test in this way when another has failed, but may also do so for other
                    // reasons.
  dependency,       // The test was skipped because one that it depends on has not passed.
};

struct CaseResult {
  TestPath path;
  Status status = Status::passed;
  Cause cause = Cause::test;
  bool quarantined = false;  // A quarantine covered it when it was recorded.
  std::optional<Micros> duration;
  RareText source;   // The file that defines the case, where the path names none.
  RareText variant;  // Tells apart cases of one path that are no retries of each other: a browser, a module.
  std::string output;
  std::string errors;
  std::optional<Instant> started_at;
  RareText data;  // A JSON object, or empty. It is only shown by --dry-run, and not stored.
  std::vector<std::string> tags;

  // Equal for the attempts of one case.
  [[nodiscard]] std::uint64_t id() const;
};

// From here up, a shell's exit code means that the program could not start, or was killed.
constexpr int k_first_shell_code = 126;

// How one call of the runner ended. Only `run` can know this.
struct Ending {
  std::int64_t call = 0;  // Its number within the upload. The reports of one call have the same ending.
  int exit_code = 0;      // As a shell gives it: 128 and the signal's number for a runner that was killed.
  std::string doubt;      // Why failed tests may not be all that a bad exit code stands for.
  bool repeat = false;    // It is one of the runs of --repeat, which must all pass.
};

// Where a report came from. This tells a retry from another run of a test with the same name.
struct Origin {
  CiJob job;
  // Equal for the reports of one upload, and higher for a later upload of the same worker. Our client gives the time on
  // its own clock. It is 0 in history files and in store format 1, whose reports have only their order.
  std::int64_t upload = 0;
  Instant written_at = 0;     // On the same clock as `upload`; 0 if the uploader did not have the file.
  bool is_continued = false;  // It is a chunk, and the next report to arrive is of the same upload.
  std::optional<Ending> ending;
  std::string stopped_early;  // How the report shows that the runner did not get through its tests.
  // If the stop is inferred: the stable parts of some cases that the report lacks. It is made good when they have run.
  std::vector<std::string> lacks;
};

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
};

// Equal for reports with the same content from the same job, so that recording one again changes nothing.
std::string content_digest(const Report& report);

// `cases` is the sum of the next three; `flaky` is part of `passed`.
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

}  // namespace smart_tests
