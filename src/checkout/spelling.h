#pragma once

// Turns the file names that users and runners write into the stored ones, which are relative to the workspace's root,
// and back. A test is then the same test from any folder and in any checkout.

#include <optional>
#include <string>
#include <string_view>

#include "base/string_map.h"
#include "checkout/workspace.h"
#include "domain/file_finder.h"

namespace smart_tests {

class Spelling {
 public:
  // Relative names count from `base`, or from the current folder. `keep_absolute` gives absolute names back as they
  // came.
  Spelling(const Workspace& workspace, const std::optional<std::string>& base, bool keep_absolute);

  // The folder that relative names count from, as a stored path.
  [[nodiscard]] const std::string& folder() const { return folder_; }
  [[nodiscard]] const Workspace& workspace() const { return workspace_; }

  // The stored path for a name. The file need not exist: the disk is read only to follow links in an absolute name.
  std::string stored(std::string_view name);

  // Like `stored`, but it also recognises a name that is relative to the root or lies in another checkout. `spelled`
  // gives such a name back as it came.
  std::string stored_candidate(std::string_view name);

  // The one file of the checkout whose path ends in `name`.
  std::optional<std::string> find(std::string_view name) { return checkout_.find_file(name); }

  // The name to print for a stored path, so that the runner finds the file.
  [[nodiscard]] std::string spelled(const std::string& stored_path) const;

 private:
  const Workspace& workspace_;
  std::optional<std::string> base_;
  bool keep_absolute_;
  std::string folder_;
  FileFinder checkout_;
  StringMap<std::string> real_folders_;
  StringMap<std::string> as_given_;
};

}  // namespace smart_tests
