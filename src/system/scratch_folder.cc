#include "system/scratch_folder.h"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>

#include "base/error.h"
#include "system/files.h"

namespace smart_tests {

ScratchFolder::ScratchFolder()
    : path_(std::filesystem::absolute(std::filesystem::temp_directory_path()) / "smart-tests-XXXXXX") {
  if (mkdtemp(path_.data()) == nullptr) throw Error("{}: cannot create: {}", path_, std::strerror(errno));
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

void ScratchFolder::remove_even_if_killed() const {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return;
  if (fork() != 0) {
    close(ends[0]);
    return;
  }
  setsid();
  // Whoever reads our output must not have to wait for this process.
  dup2(ends[0], STDIN_FILENO);
  closefrom(STDOUT_FILENO);
  // The pipe closes when this process's parent and its forks have all ended.
  char unused = 0;
  while (read(STDIN_FILENO, &unused, 1) < 0 && errno == EINTR) {
  }
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
  _exit(0);
}

std::string ScratchFolder::new_path(std::string_view name) {
  return fmt::format("{}/{}-{}", path_, ++given_, name);
}

std::string ScratchFolder::new_file(std::string_view name, std::string_view content) {
  std::string path = new_path(name);
  write_file(path, content);
  return path;
}

}  // namespace smart_tests
