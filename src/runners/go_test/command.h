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
  // The words of these flags in the command.
  [[nodiscard]] Words words_of(const Words& names) const;

  // Whether the words before `test` end in a Go command, such as `go`, `go1.22.0`, `gotip` or `richgo`, perhaps with
  // -C.
  [[nodiscard]] bool names_go() const;
  // Asks Go for its version. Returns "" if it does not tell.
  [[nodiscard]] std::string version() const;
  // Whether import paths can take the place of its packages. A list of files makes a package that has none, and with an
  // empty list Go tests this folder and does not use its cache.
  [[nodiscard]] bool names_import_paths() const { return !packages_.empty() && !packages_.front().ends_with(".go"); }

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
