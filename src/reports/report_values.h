#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/time.h"

namespace smart_tests {

// Seconds as reports write them: `1.5`, `1,5`, `1,000.5`, `1.000,5`. The last mark is the decimal one.
// Nothing for a time that is missing, negative or no number.
std::optional<Micros> parse_seconds(std::string_view text);

// Keeps up to 64 KiB of a text of any length: its start and its end, with the cut marked.
class ClippedText {
 public:
  void append(std::string_view text);
  [[nodiscard]] bool empty() const { return start_.empty(); }
  std::string take();

 private:
  std::string start_;
  std::string end_;
  std::size_t dropped_ = 0;
};

std::string clipped(std::string_view text);

}  // namespace smart_tests
