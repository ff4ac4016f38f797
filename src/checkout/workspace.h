#pragma once

// Finds where a command runs: the root that every stored path is relative to, and the folder of the embedded store.

#include <string>
#include <string_view>
#include <vector>

namespace smart_tests {

struct Workspace {
  std::string root;    // The outermost Git work tree around the current folder; outside Git, see `find_workspace`.
  std::string folder;  // The current folder, relative to the root.
  std::string home;    // The folder of the embedded store.
  bool in_git = false;

  // The stored form of an absolute path. It is relative if the path lies in the root or a sibling of it.
  [[nodiscard]] std::string relative(std::string_view absolute_path) const;
  [[nodiscard]] std::string absolute(std::string_view stored_path) const;

  // The files that Git tracks, in submodules too.
  [[nodiscard]] std::vector<std::string> tracked_files() const;

  // The tracked files, and the untracked ones that are not ignored. Outside Git, it gives every file.
  [[nodiscard]] std::vector<std::string> files() const;
};

// Outside Git, the root is the nearest folder that has a store in `.smart-tests`, else the current one.
Workspace find_workspace();

}  // namespace smart_tests
