#include "checkout/agent_tree.h"

#include <sys/file.h>

#include <filesystem>

#include "base/digest.h"
#include "base/error.h"
#include "base/text.h"
#include "system/files.h"

namespace smart_tests {

AgentTree::AgentTree(const std::string& checkout, const std::string& folder) {
  const Git own(checkout);
  const auto url = own.line({"remote", "get-url", "origin"});
  if (!url) throw Error("an agent tests only commits of the remote `origin`, and this checkout has none");
  remote_ = is_directory(checkout + "/" + *url) ? checkout + "/" + *url : *url;
  for (int number = 1; !lock_; ++number) {
    path_ = fmt::format("{}/{:.12}-{}", folder, digest_of({remote_}), number);
    write_file(path_ + ".lock", "");
    lock_ = open_for_reading(path_ + ".lock");
    if (flock(fileno(lock_.get()), LOCK_EX | LOCK_NB) == 0) break;
    if (errno != EWOULDBLOCK) throw Error("{}: it cannot be locked", path_);
    lock_.reset();
  }
  std::filesystem::create_directories(path_);
  static_cast<void>(git({"init", "--quiet"}));
  static_cast<void>(git({"config", "remote.origin.url", remote_}));
  static_cast<void>(git({"config", "remote.origin.fetch", "+refs/heads/*:refs/remotes/origin/*"}));
}

// Unlike `Git`, this writes and downloads.
std::string AgentTree::git(std::vector<std::string> arguments) const {
  const std::string action = arguments.front();
  arguments.insert(arguments.begin(), {"git", "-C", path_});
  const auto result =
      run_process(std::move(arguments), {}, {"GIT_TERMINAL_PROMPT=0", "GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"});
  // The remote's URL may hold a password, and this message goes to the server.
  if (result.exit_code != 0)
    throw Error("git {} failed: {}", action, replace_all(before_first(result.errors, "\n"), remote_, "origin"));
  return std::string(trim(result.output));
}

AgentTree::Commit AgentTree::check_out(const std::string& commit, const std::string& ref) const {
  // An agent that was killed may have left Git's lock behind. Removing it is safe, since no other uses this clone.
  std::filesystem::remove(path_ + "/.git/index.lock");
  static_cast<void>(git({"fetch", "--quiet", "--force", "--prune", "--prune-tags", "--tags", "origin"}));
  static_cast<void>(git({"remote", "set-head", "origin", "--auto"}));
  constexpr std::string_view k_branches = "refs/remotes/origin/";
  const std::string default_branch = git({"symbolic-ref", "refs/remotes/origin/HEAD"}).substr(k_branches.size());
  std::string name = ref.empty() ? default_branch : ref;
  for (const std::string_view prefix : {"refs/heads/", "refs/tags/"}) {
    if (name.starts_with(prefix)) name.erase(0, prefix.size());
  }
  const Git clone(path_);
  std::optional<std::string> tip;
  for (const std::string& full : {std::string(k_branches) + name, "refs/tags/" + name}) {
    if (!tip && clone.line({"show-ref", "--verify", full})) tip = clone.commit(full);
  }
  const auto hash = commit.empty() ? tip : clone.commit(commit);
  if (!hash || git({"for-each-ref", "--count=1", "--contains", *hash, "refs/remotes/origin", "refs/tags"}).empty())
    throw Error("the agent's remote has no {}",
                commit.empty() ? "branch or tag " + name : "commit " + commit + " on a branch or tag");
  static_cast<void>(git({"checkout", "--quiet", "--force", "--detach", *hash}));
  static_cast<void>(git({"submodule", "update", "--quiet", "--init", "--recursive", "--force"}));
  // Ignored files stay: they are what `setup` has installed or built.
  static_cast<void>(git({"clean", "--quiet", "-ffd"}));
  return {.hash = *hash, .branch = hash == tip || !ref.empty() ? name : fmt::format("commit-{:.10}", *hash)};
}

}  // namespace smart_tests
