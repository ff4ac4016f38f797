#include "service/change_from_commits.h"

#include <limits>
#include <map>
#include <queue>
#include <utility>

#include "base/error.h"
#include "base/sorted.h"
#include "base/text.h"
#include "service/suite_history.h"
#include "store/builds.h"
#include "store/commits.h"

namespace smart_tests {
namespace {

constexpr std::size_t k_most_commits = 5000;

// Finds the commits that a tip has and its bases lack. Like Git, it walks the newest commits first.
class CommitWalk {
 public:
  explicit CommitWalk(Store store) : store_(store) {}

  // Returns nothing if some of the commits are not recorded, or if the walk meets no base.
  std::optional<std::vector<const Commit*>> since(const std::string& tip, std::span<const std::string> bases) {
    for (const auto& base : bases) reach(base, true);
    reach(tip, false);
    Instant oldest = std::numeric_limits<Instant>::max();
    while (!waiting_.empty() && (unsettled_ > 0 || waiting_.top().first >= oldest)) {
      if (nodes_.size() > k_most_commits) return std::nullopt;
      Node& node = *waiting_.top().second;
      waiting_.pop();
      node.walked = true;
      if (!node.in_base) {
        --unsettled_;
        oldest = std::min(oldest, node.commit.committer.when);
      }
      for (const auto& parent : node.commit.parents) reach(parent.hash, node.in_base);
    }
    std::vector<const Commit*> own;
    for (const auto& [hash, node] : nodes_) {
      if (node.in_base) continue;
      if (node.commit.parents.empty()) return std::nullopt;
      own.push_back(&node.commit);
    }
    return own;
  }

 private:
  struct Node {
    Commit commit;
    bool in_base = false;
    bool walked = false;
  };

  void reach(const std::string& name, bool in_base) {
    auto commit = nodes_.contains(name) ? std::nullopt : find_commit(store_, name);
    const auto [entry, added] =
        nodes_.try_emplace(commit ? commit->hash : name, Node{.commit = commit.value_or(Commit()), .in_base = in_base});
    Node& node = entry->second;
    if (added) {
      waiting_.emplace(node.commit.committer.when, &node);
      unsettled_ += in_base ? 0 : 1;
    } else if (in_base && !std::exchange(node.in_base, true)) {
      unsettled_ -= node.walked ? 0 : 1;
      for (const auto& parent : node.walked ? node.commit.parents : std::vector<Parent>()) reach(parent.hash, true);
    }
  }

  Store store_;
  std::map<std::string, Node> nodes_;
  std::priority_queue<std::pair<Instant, Node*>> waiting_;
  std::size_t unsettled_ = 0;  // How many waiting commits are not known to be in a base.
};

Change files_of(const Parent& parent) {
  Change found;
  for (const auto& file : parent.changes) {
    for (const auto& path : {file.path, file.path_to}) {
      if (path != k_no_file) found.paths.push_back(path);
    }
    if (file.path == k_no_file || file.path == file.path_to) continue;
    found.deleted.push_back(file.path);
    if (file.path_to != k_no_file) found.renames.push_back({.to = file.path_to, .from = file.path});
  }
  sort_unique(found.paths);
  return found;
}

// A merge's own files are those that differ from every parent.
Change own_files(const Commit& commit) {
  Change found = files_of(commit.parents.front());
  for (const auto& parent : std::span(commit.parents).subspan(1)) {
    const auto others = files_of(parent).paths;
    std::erase_if(found.paths, [&](const std::string& path) { return !sorted_contains(others, path); });
    found = {.paths = std::move(found.paths)};
  }
  return found;
}

struct Bases {
  std::vector<std::string> commits;
  std::string branch;  // Empty if the commits are those of full runs.
};

Bases bases_for(Store store, const Session& session, std::string_view use_case) {
  const bool on_trunk = contains(k_usual_default_branches, session.build.line()) && use_case != "feature-branch";
  for (const char* trunk : k_usual_default_branches) {
    Bases bases{.branch = trunk};
    for (const auto& build :
         on_trunk || use_case == "recurring" ? std::vector<Build>() : latest_builds(store, 3, trunk))
      append(bases.commits, build.commits());
    if (!bases.commits.empty()) return bases;
  }
  return {.commits = fully_tested_commits(store, session)};
}

}  // namespace

Change change_from_commits(Store store, const Session& session, std::string_view use_case) {
  const Bases bases = use_case == "one-commit" ? Bases() : bases_for(store, session, use_case);
  Change change{.known = !session.build.repositories.empty(), .base_branch = bases.branch};
  Change files;
  std::size_t commits = 0;
  for (const auto& repository : session.build.repositories) {
    const auto tip = find_commit(store, repository.commit);
    CommitWalk walk(store);
    const auto own = bases.commits.empty() ? std::nullopt : walk.since(repository.commit, bases.commits);
    const bool has_last = tip && !tip->parents.empty();
    change.known &= own || (has_last && use_case == "one-commit");
    // Even if the whole change is unknown, the last commit is part of it.
    if (!own && has_last) files.include(files_of(tip->parents.front()));
    for (const Commit* commit : own.value_or(std::vector<const Commit*>())) {
      const Change found = own_files(*commit);
      append(files.paths, found.paths);
      append(files.deleted, found.deleted);
      append(files.renames, found.renames);
      ++commits;
    }
  }
  change.include(files);
  change.batch = bases.branch.empty() && commits > k_largest_single_change;
  const std::string range =
      bases.branch.empty() ? "since the last full run" : "beyond the recorded builds of " + bases.branch;
  change.description = change.known
                           ? fmt::format("{} ({})", counted(change.paths.size(), "file"),
                                         use_case == "one-commit" ? "the last commit"
                                                                  : counted(commits, "recorded commit") + " " + range)
                           : "unknown, because the recorded commits do not lead back to a full run or the default "
                             "branch: record builds from a whole clone";
  return change;
}

}  // namespace smart_tests
