#pragma once

// A parsed command line, the description of an option, and parsers for the values that many options share.

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"

namespace smart_tests {

struct OptionSpec {
  std::string name;   // With its dashes.
  std::string value;  // What the help calls its value; empty for a flag.
  std::string help;   // Empty hides the option.
};

// A parsed command line.
struct Arguments {
  std::vector<std::string> command;  // Such as {"record", "tests", "pytest"}.
  std::map<std::string, std::vector<std::string>, std::less<>> options;
  std::vector<std::string> positionals;

  [[nodiscard]] bool has(std::string_view option) const { return options.contains(option); }
  [[nodiscard]] std::vector<std::string> all(std::string_view option) const;

  // If the option was repeated, this gives its last value.
  [[nodiscard]] std::optional<std::string> value(std::string_view option) const;
  [[nodiscard]] std::string required(std::string_view option) const;

  // Converts the option's value with `parse`. If that throws Error, the option's name is put in front of the message.
  template <typename Parse>
  [[nodiscard]] auto parsed(std::string_view option, const Parse& parse) const {
    using Parsed = std::optional<std::invoke_result_t<Parse, std::string>>;
    const auto text = value(option);
    return text ? Parsed(about(option, [&] { return parse(*text); })) : Parsed();
  }

  // Throws Error if `option` was given with any of `others`.
  void forbid_with(std::string_view option, std::initializer_list<std::string_view> others) const;
};

// Throws Error unless the text is a whole number of 1 or more.
std::int64_t parse_positive(std::string_view text);

// Like `parse_positive`, but also accepts 0.
std::int64_t parse_count(std::string_view text);

}  // namespace smart_tests
