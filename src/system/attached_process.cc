#include "system/attached_process.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <thread>

#include "base/error.h"
#include "system/console.h"
#include "system/files.h"

namespace smart_tests {
namespace {

constexpr std::array k_stops{SIGTERM, SIGINT, SIGHUP};

int supervisors = 0;
std::atomic<int> received;
std::atomic<int> first_signal;
std::atomic<pid_t> target;  // Below 0 for a process group.

extern "C" void forward_signal(int number, siginfo_t* info, void* /*context*/) {
  const int saved = errno;
  const bool first = received.exchange(number) == 0;
  // A signal from the terminal has already reached the whole process group.
  if (target != 0 && info->si_code != SI_KERNEL) kill(target, first ? first_signal.load() : number);
  errno = saved;
}

void restore_signals() {
  for (const int number : k_stops) static_cast<void>(std::signal(number, SIG_DFL));
}

// To read from a terminal, the child must stay in our process group. Without a terminal it gets a group of its own, so
// that a signal also reaches the processes that a wrapper such as npx has started.
bool has_terminal() {
  return File(std::fopen("/dev/tty", "re")) != nullptr;
}

[[noreturn]] void exec_child(std::vector<std::string>& command, std::vector<std::string>& variables, int output,
                             bool own_group) {
  if (own_group) setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  restore_signals();
  if (output >= 0) dup2(output, STDOUT_FILENO);
  for (auto& variable : variables) putenv(variable.data());
  std::vector<char*> words;
  words.reserve(command.size() + 1);
  for (auto& word : command) words.push_back(word.data());
  words.push_back(nullptr);
  execvp(words[0], words.data());
  complain(fmt::format("cannot run {}: {}", command[0], std::strerror(errno)));
  _exit(127);
}

// Reads until the child has exited and its output is consumed. Waiting for the pipe to close could hang, because a
// server that a test has left running may keep it open.
void read_lines(int input, pid_t child, const std::function<void(std::string_view)>& take_line) {
  std::string pending;
  std::array<char, 65536> chunk{};
  for (bool is_last = false; !is_last;) {
    is_last = Supervisor::has_exited(child);
    pollfd waiting{.fd = input, .events = POLLIN};
    if (poll(&waiting, 1, is_last ? 0 : 100) <= 0) continue;
    // One read takes all that a pipe of the usual size holds.
    const ssize_t size = read(input, chunk.data(), chunk.size());
    if (size <= 0) break;
    std::string_view rest(chunk.data(), static_cast<std::size_t>(size));
    for (auto end = rest.find('\n'); end != std::string_view::npos; end = rest.find('\n')) {
      take_line(pending.append(rest.substr(0, end + 1)));
      pending.clear();
      rest.remove_prefix(end + 1);
    }
    pending.append(rest);
  }
  if (!pending.empty()) take_line(pending);
  close(input);
}

}  // namespace

Supervisor::Supervisor(int stop_signal) {
  ++supervisors;
  first_signal = stop_signal;
  struct sigaction action{};
  action.sa_sigaction = forward_signal;
  action.sa_flags = SA_SIGINFO | SA_RESTART;
  for (const int number : k_stops) sigaction(number, &action, nullptr);
}

Supervisor::~Supervisor() {
  if (--supervisors == 0) restore_signals();
}

int Supervisor::signal_received() {
  return received;
}

bool Supervisor::pause_for(std::chrono::microseconds length) {
  const auto end = std::chrono::steady_clock::now() + length;
  while (received == 0 && std::chrono::steady_clock::now() < end)
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  return received == 0;
}

void Supervisor::interrupt() {
  if (const pid_t running = target; running != 0) kill(running, first_signal);
}

void Supervisor::kill_program() {
  if (const pid_t running = target; running != 0) kill(running, SIGKILL);
}

int Supervisor::run(std::vector<std::string> command, std::vector<std::string> variables,
                    const std::function<void(std::string_view)>& take_line) {
  std::array<int, 2> ends{-1, -1};
  if (take_line && pipe2(ends.data(), O_CLOEXEC) != 0)
    throw Error("cannot run {}: {}", command[0], std::strerror(errno));
  const pid_t child = start(std::move(command), std::move(variables), ends[1]);
  if (take_line) {
    close(ends[1]);
    read_lines(ends[0], child, take_line);
  }
  return wait_for(child);
}

int Supervisor::start(std::vector<std::string> command, std::vector<std::string> variables, int output) {
  const bool own_group = !has_terminal();
  const pid_t child = fork();
  if (child < 0) throw Error("cannot run {}: {}", command[0], std::strerror(errno));
  if (child == 0) exec_child(command, variables, output, own_group);
  if (own_group) setpgid(child, child);
  target = own_group ? -child : child;
  if (received != 0) kill(target, first_signal);
  return child;
}

bool Supervisor::has_exited(int process) {
  siginfo_t info{};
  return waitid(P_PID, process, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

int Supervisor::wait_for(int process) {
  int status = 0;
  const bool waited = waitpid(process, &status, 0) == process;
  target = 0;
  if (!waited) throw Error("cannot wait for the runner: {}", std::strerror(errno));
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

}  // namespace smart_tests
