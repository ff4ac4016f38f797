#pragma once

#include <cstdint>
#include <string>

namespace smart_tests {

// Who ran some tests, as far as the CI system and the command tell. It keeps a matrix's jobs apart, and recognises a
// job that was run again. Outside CI only `command` and `worker` are known.
struct CiJob {
  std::string pipeline;      // Equal for all jobs of one pipeline run, and for their later attempts.
  std::string name;          // With the matrix leg or the shard, where the CI system gives it.
  std::string platform;      // The operating system and processor, where the CI system gives them.
  std::string command;       // A digest of the command that `run` was given.
  std::int64_t attempt = 0;  // It is higher each time that the job is run again.
  std::string worker;        // A digest that differs between machines, and between jobs that share a machine.

  auto operator<=>(const CiJob&) const = default;
};

}  // namespace smart_tests
