#pragma once

// Lets a runner list its tests and run a selection of them in one start.
//
// The plugin and we talk through a folder, whose path is in the variable SMART_TESTS_CALL. Once the runner knows its
// tests, the plugin does this:
//
// 1. Unless the file `task` exists, it writes `listing`. It writes under another name first, and renames the file.
// 2. It looks every few milliseconds for `task`, and then obeys it. The driver decides the format of both files.
// 3. If `task` is empty, or /proc has no process SMART_TESTS_PROCESS, it ends the runner with 0 and runs no test.
//
// A retry, whose task is there from the start, needs no other code. Nor does a runner with several processes.
//
// Under --queue, a runner may stay after its task. Its plugin then writes `done`, with the task's exit code and, on a
// second line, a new folder. There it looks for the next task, and an empty one ends it.

#include <optional>
#include <string>
#include <vector>

#include "base/time.h"

namespace smart_tests {

// The variables that tell a plugin of its folder.
std::vector<std::string> call_variables(const std::string& folder);
void give_task(const std::string& folder, std::string_view task);

// A runner that has been started with our standard streams, before its tests are chosen.
class WaitingRunner {
 public:
  // Returns once the plugin has written its listing, or the runner has ended without one. If the task is there
  // already, it returns at once.
  WaitingRunner(std::vector<std::string> command, std::vector<std::string> variables, std::string folder,
                int stop_signal);
  WaitingRunner(const WaitingRunner&) = delete;
  WaitingRunner& operator=(const WaitingRunner&) = delete;
  // Tells a runner that is still waiting to end.
  ~WaitingRunner();

  [[nodiscard]] const std::string& folder() const { return folder_; }
  // By the file system's clock, so that it tells which files the runner has written.
  [[nodiscard]] Instant started_at() const { return started_at_; }
  // How long it ran before it began to wait.
  [[nodiscard]] Micros elapsed() const { return elapsed_; }
  // Whether it has ended with 0 without waiting.
  [[nodiscard]] bool has_passed() const { return !process_ && exit_code_ == 0; }
  [[nodiscard]] bool has_ended() const { return !process_; }
  [[nodiscard]] bool has_had_a_task() const { return has_had_a_task_; }
  // Gives the runner its task, and returns the exit code for it.
  int perform(std::string_view task, bool may_stay = false);

 private:
  void enter(std::string folder);

  std::string folder_;
  Instant started_at_ = 0;
  Micros elapsed_ = 0;
  std::optional<int> process_;  // Empty once it has ended.
  int exit_code_ = 0;
  bool has_had_a_task_ = false;
  int code_of_a_task_ = 0;  // The last one other than 0 after which it has stayed.
};

}  // namespace smart_tests
