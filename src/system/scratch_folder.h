#pragma once

// Temporary files that clean up after themselves.

#include <string>
#include <string_view>

namespace smart_tests {

// A private temporary folder, removed with this object.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  [[nodiscard]] const std::string& path() const { return path_; }

  // Starts a process that removes the folder when this one has ended, even if it is killed.
  void remove_even_if_killed() const;

  // A path that has not been given out before, and that ends in `name`.
  std::string new_path(std::string_view name);
  std::string new_file(std::string_view name, std::string_view content);

 private:
  std::string path_;
  int given_ = 0;
};

}  // namespace smart_tests
