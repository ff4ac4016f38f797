#include "cli/output/markdown.h"

#include "base/error.h"
#include "base/text.h"
#include "base/unicode.h"

namespace smart_tests {
namespace {

std::string one_line(std::string_view line) {
  return safe_for_ci_log(replace_all(valid_utf8(line.substr(0, 500)), "\t", "    "));
}

// Returns a run of at least `least` backticks that is longer than any run in the text.
std::string fence_for(std::string_view text, std::size_t least) {
  std::string fence(least, '`');
  while (text.contains(fence)) fence += '`';
  return fence;
}

}  // namespace

std::string quoted_lines(std::string_view text, std::string_view prefix, std::size_t most_lines) {
  const auto lines = lines_of(trim(text));
  std::string quoted;
  for (std::size_t n = 0; n < lines.size(); ++n) {
    if (n == most_lines / 2 && lines.size() > most_lines + 1) {
      quoted += fmt::format("{}[{} left out]\n", prefix, counted(lines.size() - most_lines, "line"));
      n += lines.size() - most_lines;
    }
    quoted.append(prefix).append(one_line(lines[n])).append("\n");
  }
  return quoted;
}

std::string code_span(std::string_view text) {
  const std::string line = one_line(text);
  const std::string fence = fence_for(line, 1);
  return fmt::format("{0}{1}{2}{1}{0}", fence, fence.size() > 1 || line.empty() ? " " : "", line);
}

std::string code_block(std::string_view text, std::size_t most_lines) {
  // GitLab may take a line that starts with a slash for a command, such as /merge.
  const std::string lines = replace_all("\n" + quoted_lines(text, "", most_lines), "\n/", "\n /").substr(1);
  return fmt::format("{0}text\n{1}{0}\n", fence_for(lines, 3), lines);
}

}  // namespace smart_tests
