#pragma once

// Reads one repository through the `git` program. It never writes to the repository, and never lets Git download.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "checkout/git_output.h"
#include "system/process.h"

namespace smart_tests {

class Git {
 public:
  explicit Git(std::string directory) : directory_(std::move(directory)) {}

  [[nodiscard]] const std::string& directory() const { return directory_; }

  [[nodiscard]] ProcessResult run(std::vector<std::string> arguments, std::string_view input = {}) const;

  // Gives the output, and throws Error with Git's own message if the command fails.
  [[nodiscard]] std::string require(std::vector<std::string> arguments, std::string_view input = {}) const;

  // The first line of the output, or nothing if it fails or is empty.
  [[nodiscard]] std::optional<std::string> line(std::vector<std::string> arguments) const;

  // The full hash, if this clone has such a commit.
  [[nodiscard]] std::optional<std::string> commit(std::string_view revision) const;

  // The hash of a commit's content.
  [[nodiscard]] std::optional<std::string> tree_of(const std::string& commit) const;

  [[nodiscard]] bool is_shallow() const;

  // Whether this is a blobless or treeless clone, which would have to download file contents to compare them.
  [[nodiscard]] bool is_partial() const;

 private:
  std::string directory_;
};

}  // namespace smart_tests
