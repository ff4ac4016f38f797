#pragma once

// Helpers that split, join, parse and escape text.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace smart_tests {

std::string_view trim(std::string_view text);
std::vector<std::string_view> split(std::string_view text, std::string_view separator);
std::string join(std::span<const std::string> items, std::string_view separator);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);
std::string lower(std::string_view text);

// These give the text before the first, or after the last, `separator`. If there is none, they give the whole text.
std::string_view before_first(std::string_view text, std::string_view separator);
std::string_view after_last(std::string_view text, std::string_view separator);

// Every line, without its LF or CRLF.
std::vector<std::string_view> lines_of(std::string_view text);

// These give nothing unless the whole text is one finite number.
std::optional<std::int64_t> parse_integer(std::string_view text);
std::optional<double> parse_number(std::string_view text);

// "1 test", "2 tests".
std::string counted(std::size_t count, std::string_view noun);

// Spells out control characters, so that users' text cannot steer a terminal or start a line of a CI log.
std::string printable(std::string_view text);

// Decodes each %XX as UTF-8. `+` and bad escapes stay as they are.
std::string percent_decoded(std::string_view text);

// Escapes text for use as a path segment or a query value in a URL.
std::string percent_encoded(std::string_view name);

// Like `printable`, and also breaks up anything that a CI system would take for a command in its log.
std::string safe_for_ci_log(std::string_view line);

}  // namespace smart_tests
