#include "system/scratch_folder.h"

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

std::string ScratchFolder::new_path(std::string_view name) {
  return fmt::format("{}/{}-{}", path_, ++given_, name);
}

std::string ScratchFolder::new_file(std::string_view name, std::string_view content) {
  std::string path = new_path(name);
  write_file(path, content);
  return path;
}

}  // namespace smart_tests
