#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/time.h"

namespace smart_tests {

// Seconds as reports write them: `1.5`, `1,5`, `1,000.5`, `1.000,5`. The last mark is the decimal one.
// Nothing for a time that is missing, negative or no number.
std::optional<Micros> parse_seconds(std::string_view text);

// Keeps up to 64 KiB of a text of any length: its start and its end, with the cut marked.
class ClippedText {
 public:
  void append(std::string_view text);
  // Starts a new line, unless there is no text.
  void append_line(std::string_view text);
  [[nodiscard]] bool empty() const { return start_.empty(); }
  // Without colour codes.
  std::string take();

 private:
  std::string start_;
  std::string end_;
  std::size_t dropped_ = 0;
};

std::string clipped(std::string_view text);
std::string clipped_file(const std::string& path);

// Without its `@`.
std::string tag_name(std::string_view tag);
// The `@words` in it.
std::vector<std::string> tags_in_title(std::string_view title);

}  // namespace smart_tests
