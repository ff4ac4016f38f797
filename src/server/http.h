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

  // "" if it is absent.
  [[nodiscard]] std::string header(const std::string& name) const;
  [[nodiscard]] std::string parameter(const std::string& name) const;
};

struct Response {
  unsigned status = 200;
  std::string body;
  std::string content_type = "application/json";
  std::string file;  // In place of `body`; it lies in `folder`.
  std::shared_ptr<ScratchFolder> folder;
};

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
