#pragma once

// A copy of the user's checkout in which `calibrate` makes commits and runs them. It reads the objects of the user's
// repository and has a Git state of its own, so nothing that happens in it reaches the user's.

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "checkout/git.h"
#include "checkout/workspace.h"

namespace smart_tests {

class ScratchCheckout {
 public:
  // Makes it inside `folder`, with copies of what the checkout has besides its commits, such as node_modules.
  ScratchCheckout(const Workspace& original, const std::string& folder);

  [[nodiscard]] const std::string& root() const { return root_; }

  // The text with each path into the user's checkout changed to lead into this one.
  [[nodiscard]] std::string redirected(std::string_view text) const;

  // The folders that an editable install would have put on Python's path.
  [[nodiscard]] std::vector<std::string> python_roots() const;

  // What differs in these files between two commits, as a patch.
  [[nodiscard]] std::string diff(const std::string& from, const std::string& to,
                                 std::span<const std::string> paths) const;

  // These make a commit on top of `base` without checking it out. The first gives nothing if the patch does not apply,
  // and the second gives all the files the same text. Commits with different messages have different hashes.
  [[nodiscard]] std::optional<std::string> commit_patch(const std::string& base, std::string_view patch,
                                                        const std::string& message) const;
  [[nodiscard]] std::string commit_text(const std::string& base, std::span<const std::string> paths,
                                        std::string_view text, const std::string& message) const;

  void check_out(const std::string& commit) const;

 private:
  [[nodiscard]] ProcessResult run(std::vector<std::string> arguments, std::string_view input, bool has_own_index) const;
  [[nodiscard]] std::string ask_git(std::vector<std::string> arguments, std::string_view input = {},
                                    bool has_own_index = false) const;
  void git(std::vector<std::string> arguments, std::string_view input = {}, bool has_own_index = false) const {
    static_cast<void>(ask_git(std::move(arguments), input, has_own_index));
  }
  [[nodiscard]] std::string commit_own_index(const std::string& base, const std::string& message) const;

  const Workspace& original_;
  std::string root_;
};

}  // namespace smart_tests
