#include "system/separate_process.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstring>
#include <thread>

#include "base/error.h"
#include "system/attached_process.h"
#include "system/console.h"
#include "system/environment.h"

namespace smart_tests {
namespace {

constexpr int k_code_when_ended = 124;

extern "C" void give_up(int /*number*/) {
  Supervisor::kill_program();
  _exit(k_code_when_ended);
}

// It leaves with `_exit`, because the destructors on the stack belong to the parent.
[[noreturn]] void be_the_child(const std::string& log, const std::function<void()>& work) {
  // Without a terminal, each program gets a process group that can be killed as a whole.
  setsid();
  for (const int number : {SIGALRM, SIGTERM, SIGINT, SIGHUP}) static_cast<void>(std::signal(number, give_up));
  prctl(PR_SET_PDEATHSIG, SIGALRM);
  dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  dup2(open(log.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, S_IRUSR | S_IWUSR), STDOUT_FILENO);
  dup2(STDOUT_FILENO, STDERR_FILENO);
  try {
    work();
  } catch (const std::exception& error) {
    complain(error.what());
    _exit(1);
  }
  _exit(0);
}

}  // namespace

WorkEnd work_apart(const std::string& log, const std::function<void()>& work, std::optional<Micros> time) {
  const Micros start = stopwatch();
  const pid_t child = fork();
  if (child < 0) throw Error("cannot start a process: {}", std::strerror(errno));
  if (child == 0) be_the_child(log, work);
  while (!Supervisor::has_exited(child)) {
    if (Supervisor::signal_received() != 0 || (time && stopwatch() - start > *time)) kill(child, SIGALRM);
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  const int code = Supervisor::wait_for(child);
  if (code == 0) return WorkEnd::done;
  return code == k_code_when_ended ? WorkEnd::ended : WorkEnd::failed;
}

void limit_time(Micros time) {
  alarm(static_cast<unsigned>((time + k_second - 1) / k_second));
}

}  // namespace smart_tests
