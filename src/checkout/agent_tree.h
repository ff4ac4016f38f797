#pragma once

// The clone in which `agent` runs its jobs. It is made from the remote of the user's checkout, which is never touched.
// It is kept between jobs, and locked while this object lives so that two agents do not share it.

#include <string>
#include <vector>

#include "checkout/git.h"
#include "system/files.h"

namespace smart_tests {

class AgentTree {
 public:
  struct Commit {
    std::string hash;
    std::string branch;
  };

  // Takes the first free clone below `folder`. Throws Error if the checkout has no remote.
  AgentTree(const std::string& checkout, const std::string& folder);

  [[nodiscard]] const std::string& path() const { return path_; }

  // Fetches, and checks out `commit`, else `ref`, else the default branch. Throws Error unless the remote has it on a
  // branch or a tag.
  [[nodiscard]] Commit check_out(const std::string& commit, const std::string& ref) const;

 private:
  [[nodiscard]] std::string git(std::vector<std::string> arguments) const;

  std::string remote_;
  std::string path_;
  File lock_;
};

}  // namespace smart_tests
