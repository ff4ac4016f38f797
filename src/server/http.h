#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "system/scratch_folder.h"

namespace smart_tests {

struct Request {
  std::string method;
  std::string path;                   // As it came, for the log.
  std::vector<std::string> segments;  // Decoded.
  std::multimap<std::string, std::string> query;
  std::map<std::string, std::string> headers;  // By their names in lower case.
  std::string body;
  std::string body_file;  // In place of `body`.
  std::string origin;     // As the client names this server, such as https://tests.example.com.

  // "" if it is absent.
  [[nodiscard]] std::string header(const std::string& name) const;
  [[nodiscard]] std::string parameter(const std::string& name) const;
  [[nodiscard]] std::string form(const std::string& name) const;
  // Its own path and query, with these parameters changed. Empty ones are left out.
  [[nodiscard]] std::string link_with(const std::map<std::string, std::string>& changes) const;
  // Sets the path, its segments and the query.
  void aim_at(std::string_view target);
};

struct Response {
  unsigned status = 200;
  std::string body;
  std::string content_type = "application/json";
  std::string file;  // In place of `body`; it lies in `folder`.
  std::shared_ptr<ScratchFolder> folder;
  std::vector<std::pair<std::string, std::string>> headers;
  // In place of all this: after a pause, the client gets the answer to a GET of this. No thread waits meanwhile.
  std::string ask_again;
};

// Of a query, or of the body of a form.
std::multimap<std::string, std::string> form_values(std::string_view encoded);

// With the keys "reason" and "error", for the clients that read either.
Response refusal(unsigned status, std::string_view reason);

// What becomes of a request's body.
enum class Intake : std::uint8_t { memory, file, discard };

struct Limits {
  std::size_t header_bytes = 16 << 10;
  std::size_t body_bytes = std::size_t{256} << 20;  // In memory, before and after gunzip.
  std::size_t file_bytes = std::size_t{8} << 30;    // Of a body that goes to a file, or is discarded.
  int idle_seconds = 60;
};

}  // namespace smart_tests
