#pragma once

// Traces the test classes of Maven and Gradle with a Java agent, whose sources are the .java files in this folder.
//
// The agent is compiled with the user's JDK, and needs no library. JaCoCo's would have to be downloaded, cannot share a
// JVM with the user's own, and sees neither files nor where a static initialiser ends.

#include "runners/driver.h"

namespace smart_tests {

// The JVM's option that starts the agent, or "" if these tests are not to be traced, or cannot be.
std::string jvm_agent_option(const Job& job, const TestsToRun& tests_to_run);

// Turns what the agents have written into a log of trace_log.h.
void write_jvm_traces(const Job& job);

}  // namespace smart_tests
