#pragma once

// Adds a problem to the server's verdict if results are still in this machine's outbox, which the server cannot know.

#include <span>

#include "client/connection.h"
#include "service/calls/health.h"

namespace smart_tests {

void add_waiting_uploads(std::span<const ServerCall> waiting, const GateQuestion& question, Verdict& verdict);

}  // namespace smart_tests
