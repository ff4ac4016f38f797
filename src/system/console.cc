#include "system/console.h"

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>

#include "base/error.h"
#include "base/text.h"

namespace smart_tests {

void print(std::string_view text) {
  if (text.empty()) return;
  if (std::fwrite(std::to_address(text.begin()), text.size(), 1, stdout) != 1 || std::fflush(stdout) != 0) {
    throw Error("standard output: cannot write: {}", std::strerror(errno));
  }
}

void say(std::string_view line) {
  static_cast<void>(std::fputs((safe_for_ci_log(line) + "\n").c_str(), stderr));
}

void tell_ci_system(std::string_view command) {
  static_cast<void>(std::fputs((printable(command) + "\n").c_str(), stderr));
}

void warn(std::string_view line) {
  say(fmt::format("smart-tests: warning: {}", line));
}

void complain(std::string_view line) {
  say(fmt::format("smart-tests: error: {}", line));
}

bool input_is_terminal() {
  return isatty(STDIN_FILENO) != 0;
}

}  // namespace smart_tests
