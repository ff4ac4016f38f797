#pragma once

#include <span>

#include "client/connection.h"
#include "service/health_questions.h"

namespace smart_tests {

// The server cannot know of results that are still in this machine's outbox, so they are added to its verdict here.
void add_waiting_uploads(std::span<const ServerCall> waiting, const GateQuestion& question, Verdict& verdict);

}  // namespace smart_tests
