#pragma once

#include <functional>
#include <vector>

#include "client/http_client.h"

namespace smart_tests {

struct ServerSettings {
  std::string url;
  std::string key;  // Empty in a fork's pull request, which is treated as an outage.
  std::string home;
  bool verify_certificates = true;
  bool may_write = true;  // Not in a dry run.
  std::function<void(const std::string&)> audit;
};

struct ServerCall {
  std::string name;
  std::string arguments;
  int patience = 10;  // Seconds.
  std::string body_file;
  std::string answer_file;
  bool is_retried = true;
};

// Calls to the team's server. Each is retried under one idempotency key. After an outage the others fail at once, so a
// command waits only once. What could not be recorded waits in an outbox, and goes ahead of the next call that gets
// through.
class Connection {
 public:
  explicit Connection(ServerSettings settings);

  // Throws Outage, AccessDenied, or the Error that the server gives.
  std::string call(const ServerCall& call);

  // Keeps a call that has met with this outage, and says so.
  void keep(const ServerCall& call, const std::string& outage);

  // The calls that are in the outbox, with those that the server has refused.
  [[nodiscard]] std::vector<ServerCall> waiting() const;

  // For a command that outlives an outage.
  void forget_outage() { outage_.clear(); }
  [[nodiscard]] bool is_offline() const { return offline_; }

 private:
  std::string exchange(const ServerCall& call);
  void send_outbox();

  ServerSettings settings_;
  std::string workspace_;
  std::string outbox_;
  HttpClient http_;
  std::string outage_;
  bool outbox_sent_ = false;
  bool offline_ = false;
};

}  // namespace smart_tests
