#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace smart_tests {

// Where a command runs. Every stored path is relative to `root`.
struct Workspace {
  std::string root;    // The outermost Git work tree around the current folder; outside Git, see `find_workspace`.
  std::string folder;  // The current folder, relative to the root.
  std::string home;    // Of the embedded store.
  bool in_git = false;

  // An absolute path as it is stored: relative inside the root and in its siblings, else unchanged.
  [[nodiscard]] std::string relative(std::string_view absolute_path) const;
  [[nodiscard]] std::string absolute(std::string_view stored_path) const;

  // Tracked files, in submodules too.
  [[nodiscard]] std::vector<std::string> tracked_files() const;

  // Those, and untracked files that are not ignored. Outside Git, every file.
  [[nodiscard]] std::vector<std::string> files() const;
};

// Outside Git, the root is the nearest folder that has a store in `.smart-tests`, else the current one.
Workspace find_workspace();

}  // namespace smart_tests
