#pragma once

// Looks up the branches of one repository. The first question also fetches those that the next ones usually ask for,
// so that one Git process answers them all.

#include <map>
#include <set>
#include <string>
#include <vector>

#include "checkout/git.h"

namespace smart_tests {

class Branches {
 public:
  explicit Branches(Git git) : git_(std::move(git)) {}

  // The commits of the branch in the remote `origin`, in the remote `upstream` and here, as far as each has it.
  std::vector<std::string> tips_of(const std::string& branch);

  // The branch that `origin/HEAD` points at, or "".
  std::string origin_head();

 private:
  void load(const std::string& branch);

  Git git_;
  std::set<std::string> loaded_;
  std::map<std::string, std::string> commit_by_ref_;
  std::string origin_head_;
};

}  // namespace smart_tests
