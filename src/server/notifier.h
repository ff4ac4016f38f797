#pragma once

#include <string>
#include <thread>

namespace smart_tests {

// Calls the workspaces' webhooks, on a thread of its own, for as long as the result lives.
std::jthread start_notifier(const std::string& database);

}  // namespace smart_tests
