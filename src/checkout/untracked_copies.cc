#include "checkout/untracked_copies.h"

#include <re2/re2.h>

#include <filesystem>
#include <fstream>

#include "base/error.h"
#include "base/sorted.h"
#include "base/text.h"
#include "checkout/git.h"
#include "domain/file_names.h"
#include "system/files.h"

namespace smart_tests {
namespace {

namespace fs = std::filesystem;

// A copy of a CMake or Meson build would still build the user's sources, into the user's folder.
bool is_left_behind(const fs::path& path, const Workspace& from, const std::string& to) {
  std::error_code unreadable;
  return contains(std::array{".git", "__pycache__", ".pytest_cache"}, path.filename()) || path == from.home ||
         path == fs::path(to).parent_path() || fs::exists(path / "CMakeCache.txt", unreadable) ||
         fs::exists(path / "meson-private", unreadable);
}

// A link into the checkout must lead into the copy, and one that leaves the checkout must keep its target.
fs::path target_in_copy(const fs::path& link, const Workspace& from, const std::string& to) {
  const fs::path target = (link.parent_path() / fs::read_symlink(link)).lexically_normal();
  const fs::path inside = target.lexically_relative(from.root);
  return inside.empty() || *inside.begin() == ".." ? target : to / inside;
}

// Installers write the path of an environment into its programs, and that of the checkout into editable installs.
bool may_name_the_checkout(const fs::path& path) {
  static const RE2 k_pointer(R"(/(\.?bin/[^/]+|pyvenv\.cfg|[^/]+\.(pth|egg-link)|__editable__[^/]+)$)", RE2::Latin1);
  constexpr std::uintmax_t k_largest_script = 1 << 20;
  std::error_code unreadable;
  return RE2::PartialMatch(path.native(), k_pointer) && fs::file_size(path, unreadable) < k_largest_script;
}

void redirect_script(const fs::path& copy, const Workspace& from, const std::string& to) {
  const std::string text = bytes_if_any(copy);
  if (text.contains('\0') || !text.contains(from.root)) return;
  fs::permissions(copy, fs::perms::owner_write, fs::perm_options::add);
  std::ofstream(copy, std::ios::binary) << redirected(text, from.root, to);
}

void copy_entry(const fs::path& path, const Workspace& from, const std::string& to) {
  if (is_left_behind(path, from, to)) return;
  const fs::path copy = to / path.lexically_relative(from.root);
  std::error_code error;
  const fs::file_status status = fs::symlink_status(path, error);
  if (fs::is_symlink(status)) {
    fs::create_symlink(target_in_copy(path, from, to), copy, error);
  } else if (fs::is_regular_file(status)) {
    if (fs::copy_file(path, copy, error) && may_name_the_checkout(path)) redirect_script(copy, from, to);
  } else if (fs::is_directory(status)) {
    fs::create_directory(copy, error);
    for (const auto& entry : fs::directory_iterator(path, error)) copy_entry(entry.path(), from, to);
  }
  // What the user cannot read, the tests cannot need.
  if (error && error != std::errc::permission_denied && error != std::errc::no_such_file_or_directory)
    throw Error("{} cannot be copied to {}: {}; TMPDIR says where the copy goes", path.string(), to, error.message());
}

std::vector<std::string> untracked_paths(const Git& git) {
  const std::string all = git.require({"ls-files", "-z", "--others", "--directory"});
  const std::string not_ignored = git.require({"ls-files", "-z", "--others", "--directory", "--exclude-standard"});
  auto unfinished = nul_separated(not_ignored);
  sort_unique(unfinished);
  std::vector<std::string> paths;
  for (const auto path : nul_separated(all)) {
    // Source that waits to be committed goes with no commit that is rehearsed.
    if (!is_source_file(path) || !sorted_contains(unfinished, path)) paths.push_back(normal_path(path));
  }
  const std::string staged = git.require({"ls-files", "-z", "--stage"});
  for (const auto entry : nul_separated(staged)) {
    constexpr std::string_view k_mode_of_a_submodule = "160000";
    if (entry.starts_with(k_mode_of_a_submodule)) paths.emplace_back(entry.substr(entry.find('\t') + 1));
  }
  return paths;
}

}  // namespace

std::string redirected(std::string_view text, const std::string& from, const std::string& to) {
  const RE2 whole_root(R"((^|[^\w./-]|^-\w))" + RE2::QuoteMeta(from) + R"(($|[/:;,"'\s]))", RE2::Latin1);
  std::string changed(text);
  // Two paths in a row share the character between them, so it takes two passes.
  for (int pass = 0; pass < 2; ++pass)
    RE2::GlobalReplace(&changed, whole_root, R"(\1)" + replace_all(to, R"(\)", R"(\\)") + R"(\2)");
  return changed;
}

std::vector<std::string> copy_untracked(const Workspace& from, const std::string& to) {
  auto paths = untracked_paths(Git(from.root));
  for (const auto& path : paths) {
    fs::create_directories(fmt::format("{}/{}", to, folder_of(path)));
    copy_entry(from.absolute(path), from, to);
  }
  return paths;
}

}  // namespace smart_tests
