#pragma once

#include <span>
#include <string>

#include "checkout/workspace.h"
#include "domain/ci_job.h"

namespace smart_tests {

// From the CI system's variables and the machine. It has no command yet.
CiJob detect_job();

// Equal for the same command in another attempt of a job, which may have another checkout, other temporary files,
// another random seed, and its number in the name of a report.
std::string command_digest(std::span<const std::string> command, const Workspace& workspace);

}  // namespace smart_tests
