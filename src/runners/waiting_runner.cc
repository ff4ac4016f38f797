#include "runners/waiting_runner.h"

#include <unistd.h>

#include <chrono>
#include <filesystem>
#include <thread>
#include <utility>

#include "base/error.h"
#include "system/attached_process.h"
#include "system/console.h"
#include "system/environment.h"
#include "system/files.h"

namespace smart_tests {

std::vector<std::string> call_variables(const std::string& folder) {
  return {"SMART_TESTS_CALL=" + folder, fmt::format("SMART_TESTS_PROCESS={}", getpid())};
}

void give_task(const std::string& folder, std::string_view task) {
  write_file(folder + "/task.new", task);
  std::filesystem::rename(folder + "/task.new", folder + "/task");
}

WaitingRunner::WaitingRunner(std::vector<std::string> command, std::vector<std::string> variables, std::string folder,
                             int stop_signal)
    : folder_(std::move(folder)) {
  write_file(folder_ + "/started", "");
  started_at_ = changed_at(folder_ + "/started");
  const Supervisor supervisor(stop_signal);
  const Micros start = stopwatch();
  const int process = process_.emplace(Supervisor::start(std::move(command), std::move(variables)));
  while (!is_file(folder_ + "/listing") && !Supervisor::has_exited(process))
    std::this_thread::sleep_for(std::chrono::milliseconds(4));
  elapsed_ = stopwatch() - start;
  if (Supervisor::has_exited(process)) finish("");
}

WaitingRunner::~WaitingRunner() {
  try {
    finish("");
  } catch (const std::exception& error) {
    warn(error.what());
  }
}

int WaitingRunner::finish(std::string_view task) {
  give_task(folder_, task);
  if (const auto process = std::exchange(process_, std::nullopt)) exit_code_ = Supervisor::wait_for(*process);
  return exit_code_;
}

}  // namespace smart_tests
