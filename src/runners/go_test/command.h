#pragma once

// Parses a `go test` command into flags and packages, and builds it again with changes.

#include "runners/driver.h"

namespace smart_tests {

// Go hands the test binary everything after a flag that it does not know, so the words keep their order.
class GoCommand {
 public:
  // Throws UnsupportedCommand if the command has no word `test`.
  explicit GoCommand(const Words& words);

  // The words before `test`.
  [[nodiscard]] const Words& program() const { return program_; }
  [[nodiscard]] const Words& packages() const { return packages_; }
  // `-args` and what follows it.
  [[nodiscard]] const Words& test_arguments() const { return test_arguments_; }
  // The flag's last value in the command, or else in GOFLAGS, or "". A bare switch gives "true". `name` has no dash.
  [[nodiscard]] std::string value(const std::string& name) const;
  [[nodiscard]] bool is_on(const std::string& name) const;

  [[nodiscard]] GoCommand without(const Words& names) const;
  // Builds the command with more flags and these packages. The added flags come first, where Go still reads them.
  [[nodiscard]] Words build(const Words& flags, const Words& packages) const;

 private:
  struct Flag {
    std::string name;
    std::string value;
    Words words;
    bool follows_packages = false;
  };

  static Flag take_flag(Words::const_iterator& word, Words::const_iterator end);

  Words program_;
  std::vector<Flag> defaults_;
  std::vector<Flag> flags_;
  Words packages_;
  Words test_arguments_;
};

}  // namespace smart_tests
