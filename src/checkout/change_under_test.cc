#include "checkout/change_under_test.h"

#include <algorithm>
#include <map>

#include "base/error.h"
#include "base/text.h"
#include "checkout/repositories.h"

namespace smart_tests {
namespace {

// A repository of the build, found on this machine.
struct Clone {
  std::string folder;
  Git git;
  std::string tip;
};

// Looks in the folder where the repository was recorded, and then in the root, for when only its hash was given.
std::optional<Clone> clone_of(const Workspace& workspace, const Repository& repository) {
  for (const std::string& folder : {repository.folder.value_or(""), std::string()}) {
    const Git git(workspace.absolute(folder));
    if (auto tip = git.commit(repository.commit)) return Clone{.folder = folder, .git = git, .tip = std::move(*tip)};
  }
  // Another agent may have recorded the build, from a merge commit of its own with the same content.
  const Git git(workspace.absolute(repository.folder.value_or("")));
  if (const auto head = git.commit("HEAD"); head && git.tree_of(*head) == repository.tree)
    return Clone{.folder = repository.folder.value_or(""), .git = git, .tip = *head};
  return std::nullopt;
}

// Gives nothing if the clone lacks the trees. With an empty `base`, every file counts as added.
std::optional<Change> files_between(const Clone& clone, std::string base) {
  if (base.empty()) base = clone.git.line({"hash-object", "-t", "tree", "--stdin"}).value_or("");
  const auto diff = clone.git.run(
      {"diff-tree", "-r", "-z", "--name-status", clone.git.is_partial() ? "-M100%" : "-M", base, clone.tip, "--"});
  if (diff.exit_code != 0) return std::nullopt;
  return parse_name_status(diff.output, clone.folder);
}

class ChangeCollector {
 public:
  ChangeCollector(const Workspace& workspace, const Build& build, const RangeRules& rules)
      : workspace_(workspace), build_(build), rules_(rules) {}

  void add(const Repository& repository) {
    const auto clone = clone_of(workspace_, repository);
    if (!clone) {
      note(problems_, repository,
           fmt::format("commit {:.10} is not in this checkout: run this where it is checked out", repository.commit));
      return;
    }
    since_found_ |= !rules_.since.empty() && clone->git.commit(rules_.since);
    const ChangeBase base = base_of(repository, *clone);
    if (const auto files = base.commit ? files_between(*clone, *base.commit) : std::nullopt) {
      change_.include(*files);
      bases_[clone->folder] = *base.commit;
      ranges_.push_back({.git = clone->git, .folder = clone->folder, .base = *base.commit, .tip = clone->tip});
      if (&repository == build_.repositories.data()) {
        change_.base_commits = {*base.commit};
        change_.base_branch = base.branch;
        change_.batch = base.batch;
      }
      if (!repository.parent_folder)
        note(descriptions_, repository, fmt::format("{:.10}..{:.10}, {}", *base.commit, clone->tip, base.explanation));
      return;
    }
    if (!repository.parent_folder || problems_.empty()) {
      note(problems_, repository,
           base.commit ? fmt::format("this clone lacks commit {:.10}: fetch its whole history", *base.commit)
                       : base.explanation);
    }
    // The last commit is part of the change, whatever the rest is.
    const auto parent = repository.parent_folder ? std::nullopt : clone->git.commit(clone->tip + "^");
    if (const auto files = parent ? files_between(*clone, *parent) : std::nullopt) change_.include(*files);
  }

  ChangeUnderTest finish() {
    if (!rules_.since.empty() && !since_found_)
      throw Error("--since: '{}' names no commit in the build's repositories here", rules_.since);
    change_.include(build_.edits);
    if (build_.repositories.empty())
      problems_.emplace_back("the session has no build: use `record build` and `record session --build`");
    change_.known = problems_.empty();
    if (!build_.edits.paths.empty()) descriptions_.push_back(counted(build_.edits.paths.size(), "uncommitted edit"));
    change_.description = change_.known
                              ? fmt::format("{} ({})", counted(change_.paths.size(), "file"), join(descriptions_, "; "))
                              : "unknown, because " + join(problems_, "; ");
    return {.change = std::move(change_),
            .source = {.ranges = std::move(ranges_), .root = workspace_.root, .edited = build_.edits.paths}};
  }

 private:
  [[nodiscard]] ChangeBase base_of(const Repository& repository, const Clone& clone) const {
    if (!repository.parent_folder) {
      // The build's branch and pull request are those of its first repository.
      if (&repository == build_.repositories.data())
        return change_base(clone.git, clone.tip, build_.branch, build_.pull_request, rules_);
      RangeRules own = rules_;
      own.default_branch.clear();
      return change_base(clone.git, clone.tip, repository.branch, std::nullopt, own);
    }
    // A submodule's change begins at the commit that its parent held at the parent's base.
    const std::string& parent = *repository.parent_folder;
    const auto parent_base = bases_.find(parent);
    if (parent_base == bases_.end()) return {.explanation = "the change of its parent repository is unknown"};
    if (parent_base->second.empty()) return {.commit = ""};
    const std::string path = clone.folder.substr(std::min(clone.folder.size(), parent.empty() ? 0 : parent.size() + 1));
    return {.commit = Git(workspace_.absolute(parent))
                          .line({"rev-parse", "--verify", "--quiet", parent_base->second + ":" + path})
                          .value_or("")};
  }

  void note(std::vector<std::string>& list, const Repository& repository, const std::string& text) const {
    list.push_back(repository.name == "." || build_.repositories.size() == 1
                       ? text
                       : fmt::format("in {}: {}", repository.name, text));
  }

  const Workspace& workspace_;
  const Build& build_;
  const RangeRules& rules_;
  Change change_;
  std::map<std::string, std::string> bases_;
  std::vector<std::string> descriptions_;
  std::vector<SourceRange> ranges_;
  std::vector<std::string> problems_;
  bool since_found_ = false;
};

}  // namespace

ChangeUnderTest change_under_test(const Workspace& workspace, const Build& build, const RangeRules& rules) {
  ChangeCollector collector(workspace, build, rules);
  for (const auto& repository : build.repositories) collector.add(repository);
  return collector.finish();
}

std::optional<Build> as_checked_out(const Workspace& workspace, Build build, const CiContext& ci) {
  for (auto& repository : build.repositories) {
    const auto clone = repository.folder ? clone_of(workspace, repository) : std::nullopt;
    if (!clone || clone->folder != repository.folder) return std::nullopt;
    const std::string head = clone->git.commit("HEAD").value_or(clone->tip);
    if (head != repository.commit && !repository.tree.empty()) repository.tree = clone->git.tree_of(head).value_or("");
    repository.commit = head;
  }
  Edits edits = uncommitted_edits(workspace, build.repositories, ci);
  build.edits = std::move(edits.change);
  build.edits_digest = std::move(edits.digest);
  return build;
}

}  // namespace smart_tests
