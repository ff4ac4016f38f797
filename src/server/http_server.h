#pragma once

#include <functional>
#include <optional>

#include "server/http.h"

namespace smart_tests {

// What the HTTP server asks of the application. It calls these on its one I/O thread, so they must not block; `done`
// may be called from any thread.
class Application {
 public:
  using Done = std::function<void(std::optional<Response>)>;

  Application() = default;
  Application(const Application&) = delete;
  Application& operator=(const Application&) = delete;
  virtual ~Application() = default;

  virtual Intake intake_for(const Request& head) = 0;
  // Before a large body is read: a response refuses it.
  virtual void admit(const Request& head, Done done) = 0;
  virtual void answer(Request& request, Done done) = 0;
  virtual void answered(const Request& request, unsigned status, double seconds) = 0;
  virtual void connections_changed(std::size_t open) = 0;
};

struct Listening {
  std::string host;
  std::string port;
  std::string certificate;  // Files in PEM; empty for no TLS.
  std::string key;
  bool behind_proxy = false;
  Limits limits;
};

// Until SIGTERM or SIGINT; it then answers the requests that it has begun to read. `ready` gets the URL. Throws Error
// if it cannot listen, or would do so beyond this machine without TLS.
void serve_http(const Listening& listening, Application& application,
                const std::function<void(const std::string&)>& ready);

}  // namespace smart_tests
