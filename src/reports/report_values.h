#pragma once

// Parses the values that many report formats share: durations, captured output and tags.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/time.h"

namespace smart_tests {

// Parses seconds in any locale's form: `1.5`, `1,5`, `1,000.5`, `1.000,5`. The last separator is the decimal one.
// Returns nothing for a time that is missing, negative or no number.
std::optional<Micros> parse_seconds(std::string_view text);

// Keeps up to 64 KiB of a text of any length: its start and its end, with the cut marked.
class ClippedText {
 public:
  void append(std::string_view text);
  // Appends the text on a line of its own. Empty text adds nothing.
  void append_line(std::string_view text);
  [[nodiscard]] bool empty() const { return start_.empty(); }
  // Returns the text without colour codes.
  std::string take();

 private:
  std::string start_;
  std::string end_;
  std::size_t dropped_ = 0;
};

std::string clipped(std::string_view text);
std::string clipped_file(const std::string& path);

// Returns the tag without its leading `@`.
std::string tag_name(std::string_view tag);
// Returns the `@words` in a test's title.
std::vector<std::string> tags_in_title(std::string_view title);

}  // namespace smart_tests
