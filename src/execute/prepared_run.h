#pragma once

// Puts together the job, the driver and the run for the command of `run` or `calibrate`.

#include "execute/test_run.h"

namespace smart_tests {

// Its members refer to each other, so it stays where it is made.
class PreparedRun {
 public:
  // Throws Error if there is no command, or no driver for it.
  PreparedRun(Context& context, ScratchFolder& scratch);
  PreparedRun(const PreparedRun&) = delete;
  PreparedRun& operator=(const PreparedRun&) = delete;
  ~PreparedRun() = default;

  RunTemplate settings;
  Spelling spelling;
  SubsetContext names;
  Job job;
  Driver driver;
  TestRun run;
};

}  // namespace smart_tests
