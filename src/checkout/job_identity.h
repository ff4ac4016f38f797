#pragma once

// Identifies the CI job that a command runs in. The verdict needs this to tell a job that was run again, whose pass
// clears a failure, from another job of the same build, whose pass does not.

#include <span>
#include <string>

#include "checkout/workspace.h"
#include "domain/ci_job.h"

namespace smart_tests {

// Reads the CI system's variables and the machine's name. The job's `command` is left empty.
CiJob detect_job();

// The name under which the parallel copies of this job share a queue. The legs of a matrix must get different names,
// since each has to run all tests.
std::string queue_name_of(const CiJob& job);

// Tells the steps of one job from those of its copies.
std::string machine_of(const CiJob& job);

// A digest that is the same when the job is run again. It therefore leaves out what differs between attempts: the
// checkout's path, temporary files, random seeds, and the attempt's number in the name of a report.
std::string command_digest(std::span<const std::string> command, const Workspace& workspace);

}  // namespace smart_tests
