#include "runners/waiting_runner.h"

#include <unistd.h>

#include <chrono>
#include <filesystem>
#include <thread>
#include <utility>

#include "base/error.h"
#include "base/text.h"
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
                             int stop_signal) {
  enter(std::move(folder));
  const Supervisor supervisor(stop_signal);
  const Micros start = stopwatch();
  const int process = process_.emplace(Supervisor::start(std::move(command), std::move(variables)));
  while (!is_file(folder_ + "/listing") && !is_file(folder_ + "/task") && !Supervisor::has_exited(process))
    std::this_thread::sleep_for(std::chrono::milliseconds(4));
  elapsed_ = stopwatch() - start;
  if (Supervisor::has_exited(process)) perform("");
}

WaitingRunner::~WaitingRunner() {
  try {
    perform("");
  } catch (const std::exception& error) {
    warn(error.what());
  }
}

void WaitingRunner::enter(std::string folder) {
  folder_ = std::move(folder);
  write_file(folder_ + "/started", "");
  started_at_ = changed_at(folder_ + "/started");
}

int WaitingRunner::perform(std::string_view task, bool may_stay) {
  give_task(folder_, task);
  has_had_a_task_ = true;
  const std::string done = folder_ + "/done";
  while (may_stay && process_ && !is_file(done) && !Supervisor::has_exited(*process_))
    std::this_thread::sleep_for(std::chrono::milliseconds(4));
  if (process_ && may_stay && is_file(done)) {
    const std::string text = read_text(done);
    const int code = static_cast<int>(parse_integer(before_first(text, "\n")).value_or(1));
    enter(std::string(after_last(text, "\n")));
    elapsed_ = 0;
    if (code != 0) code_of_a_task_ = code;
    return code;
  }
  if (const auto process = std::exchange(process_, std::nullopt)) exit_code_ = Supervisor::wait_for(*process);
  // In the end, a runner that has stayed exits for the failures of all its tasks.
  return task.empty() && exit_code_ == code_of_a_task_ ? 0 : exit_code_;
}

}  // namespace smart_tests
