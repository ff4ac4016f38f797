#include "system/process.h"

#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "base/error.h"
#include "base/text.h"
#include "system/files.h"

namespace smart_tests {
namespace {

// Unlike a pipe, a file in memory never fills up, so neither process can block the other.
File memory_file(std::string_view content = {}) {
  File file(fdopen(memfd_create("smart-tests", MFD_CLOEXEC), "w+"));
  if (!file || (!content.empty() && std::fwrite(content.data(), content.size(), 1, file.get()) != 1) ||
      std::fseek(file.get(), 0, SEEK_SET) != 0) {
    throw Error("cannot prepare a child process: {}", std::strerror(errno));
  }
  return file;
}

std::string content_of(const File& file, std::string_view program) {
  lseek(fileno(file.get()), 0, SEEK_SET);
  return read_bytes(file.get(), fmt::format("the output of {}", program));
}

std::vector<char*> child_environment(std::vector<std::string>& variables) {
  std::vector<char*> entries;
  for (char* const* entry = environ; *entry != nullptr; ++entry) {
    const auto same_name = [&](std::string_view set) { return before_first(set, "=") == before_first(*entry, "="); };
    if (std::ranges::none_of(variables, same_name)) entries.push_back(*entry);
  }
  for (auto& variable : variables) {
    if (variable.contains('=')) entries.push_back(variable.data());
  }
  entries.push_back(nullptr);
  return entries;
}

}  // namespace

ProcessResult run_process(std::vector<std::string> command, std::string_view input,
                          std::vector<std::string> variables) {
  const File in = memory_file(input);
  const File out = memory_file();
  const File err = memory_file();
  std::vector<char*> words;
  words.reserve(command.size() + 1);
  for (auto& word : command) words.push_back(word.data());
  words.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, fileno(in.get()), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, fileno(out.get()), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, fileno(err.get()), STDERR_FILENO);
  pid_t child = 0;
  const int failure =
      posix_spawnp(&child, words[0], &actions, nullptr, words.data(), child_environment(variables).data());
  posix_spawn_file_actions_destroy(&actions);
  if (failure != 0) {
    return {.exit_code = 127, .errors = fmt::format("cannot run {}: {}", command[0], std::strerror(failure))};
  }

  int status = 0;
  while (waitpid(child, &status, 0) < 0) {
    if (errno != EINTR) throw Error("cannot wait for {}: {}", command[0], std::strerror(errno));
  }
  return {.exit_code = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
          .output = content_of(out, command[0]),
          .errors = content_of(err, command[0])};
}

}  // namespace smart_tests
