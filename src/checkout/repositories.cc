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

constexpr std::string_view k_local = "refs/heads/";
constexpr std::string_view k_remote = "refs/remotes/origin/";

// A branch that points at a detached HEAD. Among several, one with a usual name for the default branch is preferred.
std::string branch_at_detached_head(const Git& git) {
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

// Adds the repository around `directory`, and then its submodules.
void add_repository(const Workspace& workspace, Repository repository, const std::string& directory,
                    std::vector<Repository>& all) {
  const auto head = Git(directory).run(
      {"rev-parse", "--show-toplevel", "HEAD^{commit}", "HEAD^{tree}", "--symbolic-full-name", "HEAD", "--"});
  const auto lines = lines_of(head.output);
  if (lines.empty()) throw Error("{}: {}", directory, replace_all(before_first(head.errors, "\n"), "fatal: ", ""));
  if (head.exit_code != 0 || lines.size() < 4) throw Error("{}: the repository has no commit yet", lines[0]);
  const Git git{std::string(lines[0])};
  repository.commit = lines[1];
  repository.tree = lines[2];
  repository.branch =
      lines[3].starts_with(k_local) ? std::string(lines[3].substr(k_local.size())) : branch_at_detached_head(git);
  repository.folder = workspace.relative(git.directory());
  // Git passes over a submodule's broken `.git`, and answers for the repository around it.
  if (std::ranges::find(all, repository.folder, &Repository::folder) != all.end()) return;
  all.push_back(repository);
  if (!is_file(git.directory() + "/.gitmodules")) return;
  const auto modules = git.run({"config", "--file", ".gitmodules", "-z", "--get-regexp", R"(^submodule\..*\.path$)"});
  for (const auto entry : nul_separated(modules.output)) {
    const std::string path = normal_path(entry.substr(entry.find('\n') + 1));
    const std::string submodule = git.directory() + "/" + path;
    if (path.empty() || path.starts_with("..") || !std::filesystem::exists(submodule + "/.git")) continue;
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
  Change edits = parse_status(status, folder);
  std::erase_if(edits.paths, [](const std::string& path) { return after_last(path, "/") == k_saved_sessions_file; });
  change.include(edits);
}

}  // namespace

std::vector<Repository> repositories_at(const Workspace& workspace, const std::string& name,
                                        const std::string& directory) {
  std::vector<Repository> all;
  add_repository(workspace, {.name = name}, directory, all);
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
