#include "reports/report_values.h"

#include <fmt/core.h>
#include <re2/re2.h>

#include <utility>

#include "base/text.h"
#include "base/unicode.h"
#include "system/files.h"

namespace smart_tests {
namespace {

// The size of the kept start and of the kept end. It leaves room for the note that marks the cut.
constexpr std::size_t k_half = (32 * 1024) - 32;

// XML cannot hold the escape character: pytest and Surefire spell it out, and our reader turns it into DEL.
std::string without_colours(std::string text) {
  static const RE2 k_code(R"((\x1b|\x7f|#x1B|&#27;|&amp#27;)\[[0-9;?]*[A-Za-z])");
  if (text.contains('[')) RE2::GlobalReplace(&text, k_code, "");
  return text;
}

}  // namespace

std::optional<Micros> parse_seconds(std::string_view text) {
  text = trim(text);
  if (text.ends_with('s')) text.remove_suffix(1);
  const auto decimal_mark = text.find_last_of(".,");
  std::string plain;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const bool groups_digits = std::string_view(".,' ").contains(text[at]) || (text[at] & 0x80) != 0;
    if (at == decimal_mark) plain += '.';
    if (!groups_digits) plain += text[at];
  }
  const auto seconds = parse_number(plain);
  return seconds ? micros_from_seconds(*seconds) : std::nullopt;
}

void ClippedText::append(std::string_view text) {
  const auto fits = std::min(text.size(), k_half - start_.size());
  start_ += text.substr(0, fits);
  end_ += text.substr(fits);
  if (end_.size() < 4 * k_half) return;
  dropped_ += end_.size() - k_half;
  end_.erase(0, end_.size() - k_half);
}

void ClippedText::append_line(std::string_view text) {
  if (!text.empty() && !empty() && !(end_.empty() ? start_ : end_).ends_with('\n')) append("\n");
  append(text);
}

std::string ClippedText::take() {
  auto [start, end, dropped] = std::exchange(*this, {});
  if (dropped == 0 && end.size() <= k_half)
    return trim(start).empty() && trim(end).empty() ? "" : without_colours(start + end);
  const auto extra = end.size() - k_half;
  return without_colours(
      valid_utf8(fmt::format("{}\n[... {} bytes cut ...]\n{}", start, dropped + extra, end.substr(extra))));
}

std::string clipped(std::string_view text) {
  ClippedText clip;
  clip.append(text);
  return clip.take();
}

std::string tag_name(std::string_view tag) {
  return std::string(tag.substr(tag.starts_with('@') ? 1 : 0));
}

std::vector<std::string> tags_in_title(std::string_view title) {
  std::vector<std::string> tags;
  for (const auto word : split(title, " ")) {
    if (word.size() > 1 && word.starts_with('@')) tags.push_back(tag_name(word));
  }
  return tags;
}

std::string clipped_file(const std::string& path) {
  const File file = open_for_reading(path);
  ClippedText clip;
  std::string chunk(k_half, 0);
  while (const auto size = std::fread(chunk.data(), 1, chunk.size(), file.get())) clip.append({chunk.data(), size});
  return valid_utf8(clip.take());
}

}  // namespace smart_tests
