#include "reports/report_values.h"

#include <fmt/core.h>

#include <utility>

#include "base/text.h"
#include "base/unicode.h"

namespace smart_tests {
namespace {

// Leaves room for the mark.
constexpr std::size_t k_half = (32 * 1024) - 32;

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

std::string ClippedText::take() {
  auto [start, end, dropped] = std::exchange(*this, {});
  if (dropped == 0 && end.size() <= k_half) return trim(start).empty() && trim(end).empty() ? "" : start + end;
  const auto extra = end.size() - k_half;
  return valid_utf8(fmt::format("{}\n[... {} bytes cut ...]\n{}", start, dropped + extra, end.substr(extra)));
}

std::string clipped(std::string_view text) {
  ClippedText clip;
  clip.append(text);
  return clip.take();
}

}  // namespace smart_tests
