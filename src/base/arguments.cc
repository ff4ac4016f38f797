#include "base/arguments.h"

#include "base/text.h"

namespace smart_tests {

std::vector<std::string> Arguments::all(std::string_view option) const {
  const auto found = options.find(option);
  return found != options.end() ? found->second : std::vector<std::string>();
}

std::optional<std::string> Arguments::value(std::string_view option) const {
  const auto values = all(option);
  return values.empty() ? std::nullopt : std::optional(values.back());
}

std::string Arguments::required(std::string_view option) const {
  const auto text = value(option);
  if (!text) throw Error("{} is required", option);
  if (trim(*text).empty()) throw Error("{} is empty", option);
  return *text;
}

void Arguments::forbid_with(std::string_view option, std::initializer_list<std::string_view> others) const {
  for (const auto other : others) {
    if (has(option) && has(other)) throw Error("{} cannot be used with {}", option, other);
  }
}

std::int64_t parse_positive(std::string_view text) {
  const auto number = parse_integer(trim(text));
  if (!number || *number < 1) throw Error("'{}' is not a whole number of 1 or more", text);
  return *number;
}

std::int64_t parse_count(std::string_view text) {
  return text == "0" ? 0 : parse_positive(text);
}

}  // namespace smart_tests
