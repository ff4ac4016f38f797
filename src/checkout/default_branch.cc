#include "checkout/default_branch.h"

#include "base/sorted.h"
#include "domain/change.h"

namespace smart_tests {

std::string configured_default_branch(const Settings& settings, const CiContext& ci) {
  return settings.default_branch.empty() ? ci.default_branch : settings.default_branch;
}

std::string default_branch(const std::string& configured, Branches& branches, const std::string& current) {
  if (!configured.empty()) return configured;
  if (std::string remote = branches.origin_head(); !remote.empty()) return remote;
  if (contains(k_usual_default_branches, current)) return current;
  for (const char* usual : k_usual_default_branches) {
    if (!branches.tips_of(usual).empty()) return usual;
  }
  return "";
}

bool is_default_branch(const std::string& configured, Branches& branches, const std::string& branch) {
  return !branch.empty() && branch == default_branch(configured, branches, branch);
}

}  // namespace smart_tests
