#pragma once

// Identifies the CI job that ran some tests.

#include <cstdint>
#include <string>

#include "base/describe.h"

namespace smart_tests {

// The fields come from the CI system and the command. They keep the jobs of a matrix apart, and show when a job was run
// again. Outside CI only `command` and `worker` are known.
struct CiJob {
  std::string pipeline;      // Equal for all jobs of one pipeline run, and for their later attempts.
  std::string name;          // Includes the matrix leg or the shard, if the CI system gives it.
  std::string platform;      // The operating system and processor, where the CI system gives them.
  std::string command;       // A digest of the command that `run` was given.
  std::int64_t attempt = 0;  // It is higher each time that the job is run again.
  std::string worker;        // A digest that differs between machines, and between jobs that share a machine.

  auto operator<=>(const CiJob&) const = default;
};
DESCRIBE_FIELDS(CiJob, pipeline, name, platform, command, attempt, worker);

}  // namespace smart_tests
