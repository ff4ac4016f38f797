#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace smart_tests {

// While it lives, SIGTERM, SIGINT and SIGHUP do not end this process. They are noted, and passed on to the program
// that `run` is running, so that its results can still be recorded.
class Supervisor {
 public:
  // The program gets `stop_signal` in place of the first one: the signal at which it writes its report.
  explicit Supervisor(int stop_signal);
  Supervisor(const Supervisor&) = delete;
  Supervisor& operator=(const Supervisor&) = delete;
  ~Supervisor();

  // 0 if none has come.
  [[nodiscard]] static int signal_received();
  // Stops the program that is running, as a signal would, from any thread.
  static void interrupt();

  // Runs a program on this process's streams, and gives its exit code as a shell would. If there is `take_line`, that
  // gets its standard output. `variables` are NAME=VALUE.
  static int run(std::vector<std::string> command, std::vector<std::string> variables,
                 const std::function<void(std::string_view)>& take_line = {});
};

}  // namespace smart_tests
