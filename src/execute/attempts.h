#pragma once

// Makes and records the attempts of a run, with their retries.

#include "execute/report_loader.h"
#include "execute/test_run.h"
#include "verdict/verdict.h"

namespace smart_tests {

// It keeps its own ledger, so that it reaches the verdict that the store will give, even when there is no store.
class Attempts {
 public:
  Attempts(Context& context, const TestRun& run);

  // Begins with the tests that the run's subset hands out at this moment. Without a queue there is one such batch.
  void begin_batch();

  // Makes one attempt and returns its reports, without the tests' output. They are valid until the next attempt.
  std::span<const Report> make(Tests tests);
  // Makes an attempt in which the tests fail for this reason, without being run.
  void fail(Tests tests, const std::string& reason);
  // Records the last attempt. The tests have run, so trouble with the store must not change their verdict.
  void record(bool retry_follows);
  void make_with_retries(std::vector<TestPath> tests);

  // These two are about the batch.
  [[nodiscard]] std::span<const Report> latest_reports() const { return record_.reports; }
  [[nodiscard]] Verdict verdict() const { return judge({.sessions = {&record_, 1}}); }
  // Ends the last batch, and gives the ledger of all batches.
  const SessionRecord& end();

  // The runner's last exit code other than 0, or else 1.
  [[nodiscard]] int bad_exit_code() const { return exit_code_ == 0 ? 1 : exit_code_; }
  [[nodiscard]] bool has_always_exited_well() const { return exit_code_ == 0; }

 private:
  std::span<const Report> keep(std::vector<Report> reports);
  std::int64_t next_upload();

  Context& context_;
  const TestRun& run_;
  std::unique_ptr<ReportLoader> loader_;
  SessionRecord record_;
  SessionRecord whole_;
  std::vector<Report> unrecorded_;
  Instant upload_ = 0;
  int exit_code_ = 0;
};

// The tests that hold the failed cases, sorted. A case that none holds stands for itself.
std::vector<TestPath> failed_among(std::span<const Report> reports, Tests tests);

// Whether the result is that of a check after the tests, such as of coverage.
bool is_check(const TestPath& test);

}  // namespace smart_tests
