#include "checkout/branches.h"

#include <array>

#include "base/text.h"
#include "domain/change.h"

namespace smart_tests {
namespace {

constexpr std::string_view k_origin = "refs/remotes/origin/";
constexpr std::array<std::string_view, 3> k_places{k_origin, "refs/remotes/upstream/", "refs/heads/"};

}  // namespace

void Branches::load(const std::string& branch) {
  if (loaded_.contains(branch)) return;
  std::vector names{branch};
  if (loaded_.empty()) {
    names.emplace_back("HEAD");
    names.insert(names.end(), k_usual_default_branches.begin(), k_usual_default_branches.end());
  }
  std::vector<std::string> command{"for-each-ref", "--format=%(refname) %(objectname) %(symref)"};
  for (const auto& name : names) {
    loaded_.insert(name);
    for (const auto place : k_places) command.push_back(std::string(place) + name);
  }
  const auto listing = git_.run(std::move(command));
  for (const auto line : lines_of(listing.output)) {
    const auto fields = split(line, " ");
    if (fields.size() != 3) continue;
    commit_by_ref_.emplace(fields[0], fields[1]);
    if (fields[0] == std::string(k_origin) + "HEAD" && fields[2].starts_with(k_origin))
      origin_head_ = fields[2].substr(k_origin.size());
  }
}

std::vector<std::string> Branches::tips_of(const std::string& branch) {
  std::vector<std::string> tips;
  if (branch.empty()) return tips;
  load(branch);
  for (const auto place : k_places) {
    if (const auto tip = commit_by_ref_.find(std::string(place) + branch); tip != commit_by_ref_.end())
      tips.push_back(tip->second);
  }
  return tips;
}

std::string Branches::origin_head() {
  load("HEAD");
  return origin_head_;
}

}  // namespace smart_tests
