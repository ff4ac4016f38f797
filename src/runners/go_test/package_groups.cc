#include "runners/go_test/package_groups.h"

#include <algorithm>
#include <map>

#include "base/sorted.h"
#include "runners/command_lines.h"

namespace smart_tests {
namespace {

struct Draft {
  PackageGroup group;
  std::set<std::string> unwanted;
  std::size_t length = 0;

  [[nodiscard]] bool can_share_call_with(const Draft& other) const {
    const auto overlap = [](const auto& few, const auto& many) {
      return std::ranges::any_of(few, [&](const auto& name) { return many.contains(name); });
    };
    return length + other.length < k_longest_arguments && group.wanted.empty() == other.group.wanted.empty() &&
           !contains(group.packages, other.group.packages.front()) && !overlap(other.group.wanted, unwanted) &&
           !overlap(other.unwanted, group.wanted);
  }
};

// A draft for each package, or several if its names are too many for one command line.
std::vector<Draft> pieces_of(const TestsToRun& tests_to_run) {
  std::map<std::string, std::set<std::string>> of_divided_packages;
  for (const auto& test : tests_to_run.others)
    of_divided_packages[test.name_of("class")].insert(test.name_of("testcase"));
  for (const auto& test : tests_to_run.tests) {
    if (const auto found = of_divided_packages.find(test.name_of("class")); found != of_divided_packages.end())
      found->second.insert(test.name_of("testcase"));
  }
  std::vector<Draft> pieces;
  for (const auto& test : tests_to_run.order.empty() ? tests_to_run.tests : tests_to_run.order) {
    const std::string package = test.name_of("class");
    const std::set<std::string>& listed = of_divided_packages[package];
    if (pieces.empty() || pieces.back().group.packages.front() != package || pieces.back().length > k_longest_arguments)
      pieces.push_back({.group = {.packages = {package}}, .unwanted = listed, .length = package.size()});
    if (listed.empty()) continue;
    const std::string name = test.name_of("testcase");
    pieces.back().group.wanted.insert(name);
    pieces.back().unwanted.erase(name);
    pieces.back().length += name.size() + 1;
  }
  return pieces;
}

}  // namespace

std::vector<PackageGroup> package_groups(const TestsToRun& tests_to_run) {
  std::vector<Draft> drafts;
  for (auto& piece : pieces_of(tests_to_run)) {
    const auto found = std::ranges::find_if(drafts, [&](const Draft& each) { return each.can_share_call_with(piece); });
    Draft& draft = found != drafts.end() ? *found : drafts.emplace_back();
    append(draft.group.packages, piece.group.packages);
    draft.group.wanted.merge(piece.group.wanted);
    draft.unwanted.merge(piece.unwanted);
    draft.length += piece.length;
  }
  std::vector<PackageGroup> groups;
  groups.reserve(drafts.size());
  for (auto& draft : drafts) groups.push_back(std::move(draft.group));
  return groups;
}

}  // namespace smart_tests
