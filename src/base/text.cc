#include "base/text.h"

#include <fmt/core.h>
#include <fmt/format.h>

#include <cctype>
#include <charconv>
#include <cmath>
#include <cstring>

#include "base/unicode.h"

namespace smart_tests {
namespace {

template <typename Number>
std::optional<Number> parse_whole(std::string_view text) {
  Number number{};
  const auto [end, error] = std::from_chars(std::to_address(text.begin()), std::to_address(text.end()), number);
  if (error != std::errc{} || end != std::to_address(text.end())) return std::nullopt;
  return number;
}

}  // namespace

std::string_view trim(std::string_view text) {
  const auto is_space = [](char letter) { return letter == ' ' || letter == '\t' || letter == '\r' || letter == '\n'; };
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

std::vector<std::string_view> split(std::string_view text, std::string_view separator) {
  std::vector<std::string_view> parts;
  parts.reserve(8);
  const auto next = [&] { return separator.size() == 1 ? text.find(separator.front()) : text.find(separator); };
  for (auto at = next(); at != std::string_view::npos; at = next()) {
    parts.push_back(text.substr(0, at));
    text.remove_prefix(at + separator.size());
  }
  parts.push_back(text);
  return parts;
}

std::string join(std::span<const std::string> items, std::string_view separator) {
  std::string joined;
  for (const auto& item : items) {
    if (&item != items.data()) joined += separator;
    joined += item;
  }
  return joined;
}

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
  std::string replaced;
  for (auto at = text.find(from); at != std::string_view::npos; at = text.find(from)) {
    replaced.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  replaced += text;
  return replaced;
}

std::string lower(std::string_view text) {
  std::string lowered(text);
  for (char& letter : lowered) letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
  return lowered;
}

std::string_view before_first(std::string_view text, std::string_view separator) {
  return text.substr(0, separator.size() == 1 ? text.find(separator.front()) : text.find(separator));
}

std::string_view after_last(std::string_view text, std::string_view separator) {
  // The library's `rfind` goes a byte at a time, and this runs several times for every path of a repository.
  if (separator.size() == 1 && !text.empty()) {
    const auto* found = static_cast<const char*>(memrchr(text.data(), separator.front(), text.size()));
    return found == nullptr ? text : text.substr(found - text.data() + 1);
  }
  const auto at = text.rfind(separator);
  return at == std::string_view::npos ? text : text.substr(at + separator.size());
}

std::vector<std::string_view> lines_of(std::string_view text) {
  auto lines = split(text, "\n");
  if (lines.back().empty()) lines.pop_back();
  for (auto& line : lines) {
    if (line.ends_with('\r')) line.remove_suffix(1);
  }
  return lines;
}

std::optional<std::int64_t> parse_integer(std::string_view text) {
  return parse_whole<std::int64_t>(text);
}

std::optional<double> parse_number(std::string_view text) {
  const auto number = parse_whole<double>(text);
  return number && std::isfinite(*number) ? number : std::nullopt;
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string printable(std::string_view text) {
  std::string shown;
  for (const char letter : text) {
    if (std::iscntrl(static_cast<unsigned char>(letter)) != 0) {
      shown += fmt::format("\\x{:02x}", static_cast<int>(letter));
    } else {
      shown += letter;
    }
  }
  if (!shown.contains("\xe2\x80")) return shown;
  // These Unicode characters change the direction of writing, which could disguise the text.
  for (const int last : {0xaa, 0xab, 0xad, 0xae})
    shown =
        replace_all(shown, std::string("\xe2\x80") + static_cast<char>(last), fmt::format("\\u20{:02x}", last - 0x80));
  return shown;
}

std::string percent_decoded(std::string_view text) {
  if (!text.contains('%')) return std::string(text);
  std::string plain;
  for (std::size_t at = 0; at < text.size(); ++at) {
    unsigned char byte = 0;
    const char* digits = text.data() + at + 1;
    if (text[at] == '%' && at + 2 < text.size() && std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2) {
      plain += static_cast<char>(byte);
      at += 2;
    } else {
      plain += text[at];
    }
  }
  return valid_utf8(plain);
}

std::string percent_encoded(std::string_view name) {
  std::string escaped;
  for (const unsigned char letter : name) {
    const bool plain = std::isalnum(letter) != 0 || std::string_view("-._~:").contains(static_cast<char>(letter));
    escaped += plain ? std::string(1, static_cast<char>(letter)) : fmt::format("%{:02X}", letter);
  }
  return escaped;
}

std::string safe_for_ci_log(std::string_view line) {
  std::string text = printable(line);
  if (trim(text).starts_with("::")) text.insert(text.find("::") + 1, " ");
  for (const std::string_view command : {"[", "vso[", "teamcity["})
    text = replace_all(text, fmt::format("##{}", command), fmt::format("## {}", command));
  return text;
}

}  // namespace smart_tests
