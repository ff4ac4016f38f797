#pragma once

// A small wrapper around libcurl that sends requests.

#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace smart_tests {

struct HttpRequest {
  const char* method = "POST";
  std::string url;
  std::vector<std::string> headers;
  std::string_view body;
  std::string body_file;    // If set, this file is sent in place of `body`.
  std::string answer_file;  // If set, the body of the answer is written to this file.
  int timeout_seconds = 0;  // The seconds to wait with nothing sent or received.
  // Optional. It is asked whenever the server has been silent for a few seconds, to tell a busy one from a dead one.
  std::function<bool()> is_alive;
};

struct HttpAnswer {
  enum class Failure : std::uint8_t { none, connection, timeout, certificate };

  long status = 0;
  std::string body;  // If the request failed, this describes the failure.
  Failure failure = Failure::none;
  std::int64_t retry_after = 0;  // Seconds, from the header of that name.
  std::int64_t limit_ends_at =
      0;  // GitHub's x-ratelimit-reset, in seconds since 1970, if no request is left until then.
};

// Keeps its connection open between requests. Proxies are read from the usual environment variables.
class HttpClient {
 public:
  explicit HttpClient(bool verify_certificates);
  HttpAnswer send(const HttpRequest& request);

 private:
  std::unique_ptr<void, void (*)(void*)> curl_;
  bool verify_certificates_;
};

}  // namespace smart_tests
