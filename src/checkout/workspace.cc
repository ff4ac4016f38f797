#include "checkout/workspace.h"

#include <filesystem>

#include "base/error.h"
#include "base/text.h"
#include "checkout/git.h"
#include "domain/file_names.h"
#include "system/environment.h"
#include "system/files.h"

namespace smart_tests {
namespace {

namespace fs = std::filesystem;

constexpr const char* k_home_outside_git = ".smart-tests";

// A submodule lies inside the work tree of another repository, so the folders above it have a second `.git`.
bool may_be_in_a_submodule(fs::path folder) {
  int repositories = 0;
  for (std::error_code unreadable;; folder = folder.parent_path()) {
    if (fs::exists(folder / ".git", unreadable)) ++repositories;
    if (!folder.has_relative_path()) return repositories > 1;
  }
}

bool find_git_root(const std::string& start, Workspace& workspace) {
  std::vector<std::string> question{"rev-parse", "--path-format=absolute", "--show-toplevel", "--git-common-dir"};
  // Git starts a second process to answer this, and every command would pay for that.
  if (may_be_in_a_submodule(start)) question.emplace_back("--show-superproject-working-tree");
  const auto found = Git(start).run(std::move(question));
  if (found.exit_code == 127 || found.errors.contains("not a git repository")) return false;
  const auto lines = lines_of(found.output);
  if (found.exit_code != 0 || lines.size() < 2)
    throw Error("git cannot read {}: {}", start, replace_all(trim(found.errors), "\n", " "));
  if (lines.size() > 2) return find_git_root(std::string(lines[2]), workspace);
  workspace.root = lines[0];
  workspace.home = std::string(lines[1]) + "/smart-tests";
  return true;
}

void list_git(const std::string& directory, const std::string& prefix, std::vector<std::string> options,
              std::vector<std::string>& files) {
  options.insert(options.begin(), {"ls-files", "-z"});
  const std::string listing = Git(directory).require(std::move(options));
  for (const auto name : nul_separated(listing)) {
    if (!name.ends_with('/')) {
      files.push_back(prefix + std::string(name));
    } else {  // Another repository, checked out inside this one.
      list_git(fmt::format("{}/{}", directory, name), prefix + std::string(name), {"--recurse-submodules"}, files);
    }
  }
}

}  // namespace

std::string Workspace::relative(std::string_view absolute_path) const {
  std::string path = normal_path(absolute_path);
  if (path == root) return "";
  const std::string inside = root == "/" ? root : root + "/";
  if (path.starts_with(inside)) return path.substr(inside.size());
  const std::string beside = std::string(folder_of(root)) + "/";
  if (beside != "/" && path.starts_with(beside)) return "../" + path.substr(beside.size());
  return path;
}

std::string Workspace::absolute(std::string_view stored_path) const {
  return normal_path(is_absolute_path(stored_path) ? std::string(stored_path)
                                                   : fmt::format("{}/{}", root, stored_path));
}

std::vector<std::string> Workspace::tracked_files() const {
  if (!in_git) throw Error("{} is not in a Git repository", absolute(folder));
  std::vector<std::string> names;
  list_git(root, "", {"--recurse-submodules"}, names);
  return names;
}

std::vector<std::string> Workspace::files() const {
  std::vector<std::string> names;
  if (in_git) {
    names = tracked_files();
    list_git(root, "", {"--others", "--exclude-standard"}, names);
    return names;
  }
  constexpr std::size_t k_most_files = 1'000'000;
  std::error_code unreadable;
  fs::recursive_directory_iterator entry(root, fs::directory_options::skip_permission_denied, unreadable);
  for (; entry != fs::end(entry) && names.size() < k_most_files; entry.increment(unreadable)) {
    const std::string name = entry->path().filename();
    if (name.starts_with('.') || name == "node_modules") entry.disable_recursion_pending();
    if (entry->is_regular_file(unreadable)) names.push_back(relative(entry->path().string()));
  }
  return names;
}

Workspace find_workspace() {
  const fs::path current = fs::current_path();
  const std::string chosen_home = environment("SMART_TESTS_HOME");
  Workspace workspace;
  workspace.in_git = find_git_root(current, workspace);
  if (!workspace.in_git) {
    fs::path root = current;
    while (root.has_relative_path() && !is_directory((root / k_home_outside_git).string())) root = root.parent_path();
    workspace.root = root.has_relative_path() && chosen_home.empty() ? root : current;
    workspace.home = fs::path(workspace.root) / k_home_outside_git;
  }
  if (!chosen_home.empty()) workspace.home = fs::absolute(chosen_home);
  workspace.folder = workspace.relative(current.string());
  return workspace;
}

}  // namespace smart_tests
