#include "runners/command_lines.h"

#include <algorithm>

#include "base/sorted.h"
#include "base/text.h"
#include "domain/file_names.h"

namespace smart_tests {

Words with(Words command, const Words& more) {
  append(command, more);
  return command;
}

Words with_options(Words command, const Words& programs, const Words& options) {
  auto program = command.end();
  for (auto word = command.begin(); word != command.end(); ++word) {
    // A wrapper's option may have the same name for its value, as in `tox -e pytest`.
    const std::string before = word == command.begin() ? "" : *(word - 1);
    if (contains(programs, base_name(*word)) && (!before.starts_with('-') || before == "-m" || before == "--"))
      program = word;
  }
  command.insert(std::find(program, command.end(), "--"), options.begin(), options.end());
  return command;
}

std::optional<std::string> option_value(const Words& command, std::string_view name) {
  std::optional<std::string> value;
  for (std::size_t n = 1; n < command.size(); ++n) {
    if (command[n - 1] == name) value = command[n];
    if (command[n].contains('=') && before_first(command[n], "=") == name) value = command[n].substr(name.size() + 1);
  }
  return value;
}

std::string echo_unchanged(std::string_view line) {
  return std::string(line);
}

std::vector<Words> batches(const Words& arguments) {
  std::vector<Words> all;
  std::size_t length = k_longest_arguments;
  for (const auto& argument : arguments) {
    if (length + argument.size() >= k_longest_arguments) {
      all.emplace_back();
      length = 0;
    }
    all.back().push_back(argument);
    length += argument.size() + 3;
  }
  return all;
}

}  // namespace smart_tests
