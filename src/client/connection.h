#pragma once

// The client's connection to a server, with its retries and its outbox.

#include <functional>
#include <utility>
#include <vector>

#include "client/http_client.h"
#include "domain/json.h"

namespace smart_tests {

struct ServerSettings {
  std::string url;
  std::string key;  // It is empty in a fork's pull request, which is treated as an outage.
  std::string home;
  bool verify_certificates = true;
  bool may_write = true;  // False in a dry run.
  std::function<void(const std::string&)> audit;
};

struct ServerCall {
  std::string name;
  std::string arguments;
  int timeout_seconds = 10;  // The seconds to wait with nothing sent or received.
  std::string body_file;
  std::string answer_file;
  bool is_retried = true;
};

// Makes calls to the team's server. Each call is retried under one idempotency key. After an outage all further calls
// fail at once, so a command waits only once. Whatever could not be recorded waits in an outbox, and is sent before the
// next call that gets through.
class Connection {
 public:
  explicit Connection(ServerSettings settings);

  // Throws Outage, AccessDenied, or the Error that the server gives.
  Json call(const ServerCall& call);

  // Puts a call in the outbox, and warns of the outage that kept it from the server.
  void keep(const ServerCall& call, const std::string& outage);

  // The calls that are in the outbox, including those that the server has refused.
  [[nodiscard]] std::vector<ServerCall> waiting() const;

  // Lets calls try the server again, after what has waited meanwhile. It is for a command that outlives an outage.
  void forget_outage() {
    outage_.clear();
    if (std::exchange(has_kept_more_, false)) outbox_sent_ = false;
  }
  [[nodiscard]] bool is_offline() const { return offline_; }

 private:
  Json exchange(const ServerCall& call);
  void send_outbox();

  ServerSettings settings_;
  std::string workspace_;
  std::string outbox_;
  HttpClient http_;
  std::string outage_;
  bool outbox_sent_ = false;
  bool has_kept_more_ = false;  // There is something in the outbox that an outage has kept from being tried.
  bool offline_ = false;
};

}  // namespace smart_tests
