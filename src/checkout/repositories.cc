#include "checkout/repositories.h"

#include <algorithm>
#include <filesystem>

#include "base/digest.h"
#include "base/error.h"
#include "base/sorted.h"
#include "base/text.h"
#include "checkout/git.h"
#include "domain/change.h"
#include "domain/file_names.h"
#include "system/files.h"

namespace smart_tests {
namespace {

// On a detached HEAD: the one branch that points at it, or main or master among several.
std::string branch_at_head(const Git& git) {
  constexpr std::string_view k_local = "refs/heads/";
  constexpr std::string_view k_remote = "refs/remotes/origin/";
  if (const auto ref = git.line({"symbolic-ref", "--quiet", "HEAD"})) return ref->substr(k_local.size());
  const std::string refs = git.require(
      {"for-each-ref", "--points-at=HEAD", "--format=%(refname)", std::string(k_local), std::string(k_remote)});
  std::string found;
  for (auto ref : lines_of(refs)) {
    ref.remove_prefix(ref.starts_with(k_local) ? k_local.size() : k_remote.size());
    if (contains(k_usual_default_branches, ref)) return std::string(ref);
    // Azure Pipelines fetches a commit to a ref that is named after it.
    const bool is_hash = ref.size() >= 40 && ref.find_first_not_of("0123456789abcdef") == std::string_view::npos;
    if (found.empty() && ref != "HEAD" && !is_hash) found = ref;
  }
  return found;
}

void add_repository(const Workspace& workspace, Repository repository, const Git& git, std::vector<Repository>& all) {
  const auto head = git.commit("HEAD");
  if (!head) throw Error("{}: the repository has no commit yet", git.directory());
  repository.commit = *head;
  repository.tree = git.tree_of(*head).value_or("");
  repository.branch = branch_at_head(git);
  repository.folder = workspace.relative(git.directory());
  all.push_back(repository);
  const auto modules = git.run({"config", "--file", ".gitmodules", "-z", "--get-regexp", R"(^submodule\..*\.path$)"});
  for (const auto entry : nul_separated(modules.output)) {
    const std::string path = normal_path(entry.substr(entry.find('\n') + 1));
    const Git submodule(git.directory() + "/" + path);
    if (path.empty() || path.starts_with("..") || !std::filesystem::exists(submodule.directory() + "/.git")) continue;
    add_repository(workspace, {.name = repository.name + "/" + path, .parent_folder = repository.folder}, submodule,
                   all);
  }
}

std::string content_digest(const std::string& file) {
  namespace fs = std::filesystem;
  const auto status = fs::symlink_status(file);
  if (fs::is_symlink(status)) return fs::read_symlink(file);
  if (!fs::is_regular_file(status)) return "absent";
  constexpr std::uintmax_t k_largest_read = 64 << 20;
  const auto size = fs::file_size(file);
  const bool executable = (status.permissions() & fs::perms::owner_exec) != fs::perms::none;
  if (size > k_largest_read) return fmt::format("{} at {}", size, changed_at(file));
  return digest_of({read_bytes(open_for_reading(file).get(), file), executable ? "x" : ""});
}

void add_edits(const Git& git, const std::string& folder, const CiContext& ci, Change& change) {
  const std::string status = git.require({"status", "--porcelain=v1", "-z", "--ignore-submodules=all",
                                          git.is_partial() ? "--find-renames=100%" : "--find-renames",
                                          ci.in_ci ? "--untracked-files=no" : "--untracked-files=all"});
  change.include(parse_status(status, folder));
}

}  // namespace

std::vector<Repository> repositories_at(const Workspace& workspace, const std::string& name,
                                        const std::string& directory) {
  const auto top = Git(directory).run({"rev-parse", "--show-toplevel"});
  if (top.exit_code != 0) throw Error("{}: {}", directory, replace_all(before_first(top.errors, "\n"), "fatal: ", ""));
  std::vector<Repository> all;
  add_repository(workspace, {.name = name}, Git(std::string(before_first(top.output, "\n"))), all);
  return all;
}

Edits uncommitted_edits(const Workspace& workspace, std::span<const Repository> repositories, const CiContext& ci) {
  Edits edits;
  for (const auto& repository : repositories) {
    if (repository.folder) add_edits(Git(workspace.absolute(*repository.folder)), *repository.folder, ci, edits.change);
  }
  if (edits.change.paths.empty()) return edits;
  Digest digest;
  for (const auto& path : edits.change.paths) digest.add(path).add(content_digest(workspace.absolute(path)));
  edits.digest = digest.hex();
  return edits;
}

}  // namespace smart_tests
