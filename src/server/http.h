#pragma once

// HTTP requests and responses as plain values, so that routes and pages need not include Boost.Beast.

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "system/scratch_folder.h"

namespace smart_tests {

struct Request {
  std::string method;
  std::string path;                   // Not decoded, so that the log shows what was sent.
  std::vector<std::string> segments;  // The path's segments, percent-decoded.
  std::multimap<std::string, std::string> query;
  std::map<std::string, std::string> headers;  // The names are in lower case.
  std::string body;
  std::string body_file;  // With Intake::file, the body is in this file instead.
  std::string origin;     // How the client addressed this server, such as https://tests.example.com.
  // Whether the client has closed the connection. Any thread may ask until the request is answered.
  std::function<bool()> is_abandoned = [] { return false; };

  // These return a header, a query parameter or a form field, or "" if it is absent.
  [[nodiscard]] std::string header(const std::string& name) const;
  [[nodiscard]] std::string parameter(const std::string& name) const;
  [[nodiscard]] std::string form(const std::string& name) const;
  // Returns this request's path and query with some parameters replaced. Parameters with empty values are left out.
  [[nodiscard]] std::string link_with(const std::map<std::string, std::string>& changes) const;
  // Sets `path`, `segments` and `query` from a request target such as /tests?page=2.
  void aim_at(std::string_view target);
};

struct Response {
  unsigned status = 200;
  std::string body;
  std::string content_type = "application/json";
  std::string file;  // If set, this file is sent instead of `body`. `folder` keeps it until then.
  std::shared_ptr<ScratchFolder> folder;
  std::vector<std::pair<std::string, std::string>> headers;
  // For long polling. If this is set, nothing is sent yet: the server pauses, and then answers as if the client had
  // sent a GET for this target. No thread is occupied during the pause.
  std::string ask_again;
};

// Decodes a query string, or the body of a form, which has the same encoding.
std::multimap<std::string, std::string> form_values(std::string_view encoded);

// Makes an error response. Its JSON has the reason under both "reason" and "error", since clients differ in which they
// read.
Response refusal(unsigned status, std::string_view reason);

// Makes a redirect, which a browser follows with a GET.
Response see_other(std::string target);

// Where the server puts a request's body while it reads it.
enum class Intake : std::uint8_t { memory, file, discard };

struct Limits {
  std::size_t header_bytes = 16 << 10;
  std::size_t body_bytes = std::size_t{256} << 20;  // For a body in memory, before and after gunzip.
  std::size_t file_bytes = std::size_t{8} << 30;    // For a body that goes to a file, or is discarded.
  int idle_seconds = 60;
  // How long a write waits for its workspace's lock. It is longer than a frozen replica can hold the lock, and shorter
  // than the 60 seconds after which many proxies give up.
  int lock_seconds = 45;
};

}  // namespace smart_tests
