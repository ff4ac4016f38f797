#include "checkout/change_base.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "checkout/default_branch.h"

namespace smart_tests {
namespace {

ChangeBase unknown(const Git& git, std::string_view problem, std::string_view cure) {
  constexpr std::string_view k_deepen =
      "this is a shallow clone; fetch its history (`git fetch --unshallow`, or `fetch-depth: 0` in GitHub Actions)";
  return {.explanation = fmt::format("{}: {}", problem, git.is_shallow() ? k_deepen : cure)};
}

// Given several commits, Git finds the base as if they were all merged. That is the nearest one, even if some of the
// commits are stale copies of the branch.
std::optional<std::string> merge_base(const Git& git, const std::string& tip, std::vector<std::string> others) {
  if (others.empty()) return std::nullopt;
  others.insert(others.begin(), {"merge-base", tip});
  return git.line(std::move(others));
}

// Whether more than a few commits or merges lie between a base and the tip. `history` is the tip's, as from
// `rev-list --parents`, and saves asking Git when the base is only a few commits back.
bool is_batch(const Git& git, std::span<const std::string_view> history, std::string_view base,
              const std::string& tip) {
  std::string_view first_parent = tip;
  for (const auto line : history.first(std::min(history.size(), k_largest_single_change + 1))) {
    const auto hashes = split(line, " ");
    if (hashes[0] != first_parent) continue;
    if (first_parent == base) return false;
    first_parent = hashes.size() > 1 ? hashes[1] : "";
  }
  const auto steps = git.line({"rev-list", "--count", "--first-parent", fmt::format("{}..{}", base, tip), "--"});
  return std::cmp_greater(parse_integer(steps.value_or("")).value_or(0), k_largest_single_change);
}

ChangeBase since_last_full_run(const Git& git, const std::string& tip, const RangeRules& rules) {
  if (rules.full_run_commits.empty()) return {.explanation = "this suite has no earlier full run to compare with"};
  const std::string listing = git.require({"rev-list", "--parents", "--date-order", "--max-count=20000", tip, "--"});
  const auto history = lines_of(listing);
  for (const auto line : history) {
    // A build may have been recorded with an abbreviated hash.
    const auto ancestor = before_first(line, " ");
    const auto after = std::ranges::upper_bound(rules.full_run_commits, ancestor, std::less<>());
    if (after != rules.full_run_commits.begin() && ancestor.starts_with(*std::prev(after))) {
      return {.commit = std::string(ancestor),
              .explanation = "since the last full run",
              .batch = is_batch(git, history, ancestor, tip)};
    }
  }
  return unknown(git, "no ancestor of this commit has a full run of this suite",
                 "record one with SMART_TESTS_RUN_ALL=1, or pass --since");
}

ChangeBase since_branching(const Git& git, Branches& branches, const std::string& tip, const std::string& base_branch,
                           const std::string& base_commit) {
  auto tips = branches.tips_of(base_branch);
  // A local branch may be the pull request itself, checked out under the base's name.
  if (tips.size() > 1 && tips.back() == tip) tips.pop_back();
  if (auto named = base_commit.empty() ? std::nullopt : git.commit(base_commit)) {
    std::erase(tips, tip);
    tips.push_back(std::move(*named));
  }
  const std::string name = base_branch.empty() ? "the default branch" : base_branch;
  if (auto base = merge_base(git, tip, tips))
    return {.commit = std::move(base), .explanation = "since the merge base with " + name, .branch = base_branch};
  return unknown(git, "there is no merge base with " + name,
                 "fetch that branch, or set default_branch in smart-tests.toml");
}

ChangeBase last_commit_base(const Git& git, const std::string& tip) {
  if (auto parent = git.commit(tip + "^")) return {.commit = std::move(parent), .explanation = "the last commit"};
  if (git.is_shallow()) return unknown(git, "the commit's parent is missing", "");
  return {.commit = "", .explanation = "the first commit"};
}

}  // namespace

std::string branch_of_build(const Git& git, const Repository& repository, const CiContext& ci,
                            const std::string& configured_default) {
  Branches branches(git);
  const auto holds_the_commit = [&](const std::string& branch) {
    return std::ranges::any_of(branches.tips_of(branch), [&](const std::string& tip) {
      return git.run({"merge-base", "--is-ancestor", repository.commit, tip}).exit_code == 0;
    });
  };
  if (ci.is_tag) {
    const std::string trunk = default_branch(configured_default, branches, "");
    if (!trunk.empty() && holds_the_commit(trunk)) return trunk;
  }
  const bool is_other_code = !ci.commit.empty() && ci.commit != repository.commit && !ci.pull_request;
  return ci.branch.empty() || (is_other_code && (!repository.branch.empty() || !holds_the_commit(ci.branch)))
             ? repository.branch
             : ci.branch;
}

ChangeBase change_base(const Git& git, const std::string& tip, const std::string& branch,
                       const std::optional<PullRequest>& pull_request, const RangeRules& rules) {
  if (const auto since = rules.since.empty() ? std::nullopt : git.commit(rules.since)) {
    if (auto base = merge_base(git, tip, {*since}))
      return {.commit = std::move(base), .explanation = "since " + rules.since};
    return unknown(git, "there is no merge base with " + rules.since, "name an ancestor");
  }
  if (rules.use_case == "one-commit") return last_commit_base(git, tip);
  if (rules.use_case == "recurring") return since_last_full_run(git, tip, rules);

  Branches branches(git);
  const std::string trunk = default_branch(rules.default_branch, branches, branch);
  if (pull_request) {
    ChangeBase base =
        since_branching(git, branches, tip, pull_request->base_branch.empty() ? trunk : pull_request->base_branch,
                        pull_request->base_commit);
    if (base.commit != tip) return base;
    return unknown(git, "the pull request's base cannot be told from its head",
                   "fetch the base branch, or pass --since");
  }
  if (rules.use_case == "feature-branch") return since_branching(git, branches, tip, trunk, "");
  if (branch == trunk || trunk.empty()) return since_last_full_run(git, tip, rules);
  const ChangeBase base = since_branching(git, branches, tip, trunk, "");
  // A detached commit that the default branch holds is a commit of that branch.
  return branch.empty() && base.commit == tip ? since_last_full_run(git, tip, rules) : base;
}

}  // namespace smart_tests
