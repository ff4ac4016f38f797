#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/string_map.h"
#include "checkout/workspace.h"
#include "domain/file_finder.h"

namespace smart_tests {

// Turns the file names that users and runners write into the stored ones, and back.
class Spelling {
 public:
  // Relative names count from `base`, or from the current folder. `keep_absolute` gives absolute names back as they
  // came.
  Spelling(const Workspace& workspace, const std::optional<std::string>& base, bool keep_absolute);

  // Where relative names count from, as a stored path.
  [[nodiscard]] const std::string& folder() const { return folder_; }
  [[nodiscard]] const Workspace& workspace() const { return workspace_; }

  // By the name alone, but for links in an absolute name.
  std::string stored(std::string_view name);

  // Also follows a name that is relative to the root, or lies in another checkout; `spelled` gives those back as they
  // came.
  std::string stored_candidate(std::string_view name);

  // The one file of the checkout whose path ends in `name`.
  std::optional<std::string> find(std::string_view name) { return checkout_.find_file(name); }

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
