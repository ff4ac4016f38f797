#pragma once

// Tells a workspace's webhook when a session has failed. Notices wait in the database, so any replica may send them,
// and a slow webhook never delays an upload.

#include <string>
#include <thread>

namespace smart_tests {

// Starts a thread that sends the due notices once a second, until the returned object is destroyed.
std::jthread start_notifier(const std::string& database);

}  // namespace smart_tests
