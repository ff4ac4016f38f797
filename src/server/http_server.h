#pragma once

// An HTTP/1.1 server with TLS, size limits and timeouts. One thread does all network I/O, so a slow or idle client
// costs no thread. It knows nothing of routes or tokens, which are the job of an Application.

#include <functional>
#include <optional>

#include "server/http.h"

namespace smart_tests {

// The server calls these methods on its I/O thread, so they must not block. `done` must be called exactly once, from
// any thread, and the request stays valid until then.
class Application {
 public:
  using Done = std::function<void(std::optional<Response>)>;

  Application() = default;
  Application(const Application&) = delete;
  Application& operator=(const Application&) = delete;
  virtual ~Application() = default;

  // Chooses where the body goes, from the headers alone.
  virtual Intake intake_for(const Request& head) = 0;
  // Is called before a large body is read. Passing a response to `done` refuses the request without reading it.
  virtual void admit(const Request& head, Done done) = 0;
  virtual void answer(Request& request, Done done) = 0;
  // These two report what happened, for the log and the metrics.
  virtual void answered(const Request& request, unsigned status, double seconds) = 0;
  virtual void connections_changed(std::size_t open) = 0;
};

struct Listening {
  std::string host;
  std::string port;
  std::string certificate;  // This and `key` name PEM files. Both are empty if there is no TLS.
  std::string key;
  bool behind_proxy = false;
  Limits limits;
};

// Serves until SIGTERM or SIGINT, and then finishes the requests that it has begun to read. `ready` is called with the
// URL once it is listening. Throws Error if it cannot listen, or if other machines could reach it without TLS.
void serve_http(const Listening& listening, Application& application,
                const std::function<void(const std::string&)>& ready);

}  // namespace smart_tests
