#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/rare_text.h"
#include "base/time.h"
#include "domain/test_path.h"

namespace smart_tests {

// Stored by value: append only.
enum class Status : std::uint8_t {
  passed,
  failed,
  skipped,
  retried,  // A failed attempt that the runner repeated; the case's last word is another result of the same report.
};

struct CaseResult {
  TestPath path;
  Status status = Status::passed;
  std::optional<Micros> duration;
  RareText source;   // The file that defines the case, where the path names none.
  RareText variant;  // Tells apart cases of one path that are no retries of each other: a browser, a module.
  std::string output;
  std::string errors;
  std::optional<Instant> started_at;
  RareText data;  // A JSON object, or empty. It is only shown by --dry-run, and not stored.
  std::vector<std::string> tags;
  bool in_teardown = false;  // Of what other tests may have shared. It is not stored.

  // Equal for the attempts of one case.
  [[nodiscard]] std::uint64_t id() const;
};

// One report file.
struct Report {
  std::string name;
  std::string runner;  // Empty for the results of a plain history file.
  std::string group;
  std::string error;  // Why the file was refused. It then has no cases.
  std::string digest;
  Instant time = 0;  // When its tests ran, or else when it was written. It tells a retry from a later failure.
  std::vector<CaseResult> cases;
};

// Equal for reports with the same content, so that recording one again changes nothing.
std::string content_digest(const Report& report);

// `cases` is the sum of the next three; `flaky` is part of `passed`.
struct CaseCounts {
  std::size_t cases = 0;
  std::size_t passed = 0;
  std::size_t failed = 0;
  std::size_t skipped = 0;
  std::size_t flaky = 0;
  Micros duration = 0;

  void add(const Report& report);
  void add(const CaseCounts& more);
};

}  // namespace smart_tests
