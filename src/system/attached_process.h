#pragma once

// Runs a test runner as a child that shares this process's standard streams, and forwards signals to it. To run a
// helper program and capture its output, use system/process.h.

#include <chrono>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace smart_tests {

// While a Supervisor exists, SIGTERM, SIGINT and SIGHUP do not end this process. They are noted, and passed on to the
// program that `run` is running, so that its results can still be recorded.
class Supervisor {
 public:
  // The first signal is passed on as `stop_signal`, which should be the one that makes the program write its report.
  explicit Supervisor(int stop_signal);
  Supervisor(const Supervisor&) = delete;
  Supervisor& operator=(const Supervisor&) = delete;
  ~Supervisor();

  // The latest signal that was received, or 0 if there was none.
  [[nodiscard]] static int signal_received();
  // Sleeps for so long. Returns false if a signal cuts that short.
  static bool pause_for(std::chrono::microseconds length);
  // Stops the program that is running, as a signal would, from any thread.
  static void interrupt();
  // Kills it without any grace. A signal handler may call this.
  static void kill_program();

  // Runs a program with this process's standard streams, and gives its exit code as a shell would. If `take_line` is
  // given, it receives the program's standard output instead, line by line. `variables` have the form NAME=VALUE.
  static int run(std::vector<std::string> command, std::vector<std::string> variables,
                 const std::function<void(std::string_view)>& take_line = {});

  // These do the same in steps, so that the caller can work while the program runs. `start` gives its process id.
  static int start(std::vector<std::string> command, std::vector<std::string> variables, int output = -1);
  [[nodiscard]] static bool has_exited(int process);
  static int wait_for(int process);
};

}  // namespace smart_tests
