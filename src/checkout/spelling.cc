#include "checkout/spelling.h"

#include <filesystem>

#include "domain/file_names.h"
#include "system/files.h"

namespace smart_tests {
namespace {

namespace fs = std::filesystem;

std::string real_path(const std::string& path) {
  std::error_code unreadable;
  const fs::path real = fs::weakly_canonical(fs::absolute(path), unreadable);
  return unreadable ? path : real.string();
}

bool is_outside(std::string_view stored_path) {
  return is_absolute_path(stored_path) || stored_path.starts_with("../");
}

}  // namespace

Spelling::Spelling(const Workspace& workspace, const std::optional<std::string>& base, bool keep_absolute)
    : workspace_(workspace),
      base_(base),
      keep_absolute_(keep_absolute),
      folder_(base ? workspace.relative(real_path(base->empty() ? "." : *base)) : workspace.folder),
      checkout_(folder_, {[&workspace] { return workspace.files(); }}) {}

std::string Spelling::stored(std::string_view name) {
  std::string path = normal_path(name);
  if (!is_absolute_path(path)) {
    if (folder_.empty() && !path.starts_with("../")) return path;
    path = workspace_.absolute(folder_.empty() ? path : folder_ + "/" + path);
  }
  std::string relative = workspace_.relative(path);
  if (!is_outside(relative) || !path.starts_with('/')) return relative;
  const auto [folder, added] = real_folders_.try_emplace(std::string(folder_of(path)));
  if (added) folder->second = real_path(folder->first + "/");
  return workspace_.relative(folder->second + "/" + std::string(base_name(path)));
}

std::string Spelling::stored_candidate(std::string_view name) {
  const std::string given = normal_path(name);
  std::string path = stored(given);
  std::optional<std::string> meant;
  if (!is_absolute_path(given)) {
    if (path != given && !is_file(workspace_.absolute(path)) && is_file(workspace_.absolute(given))) meant = given;
  } else if (is_outside(path)) {
    meant = checkout_.find_file(given).value_or(path);
  } else if (keep_absolute_ && !base_) {
    meant = path;
  }
  // Two files must not become one candidate.
  return meant && as_given_.try_emplace(*meant, given).first->second == given ? *meant : path;
}

std::string Spelling::spelled(const std::string& stored_path) const {
  if (const auto given = as_given_.find(stored_path); given != as_given_.end()) return given->second;
  if (is_absolute_path(stored_path) && !base_) return stored_path;
  const std::string relative =
      folder_.empty()
          ? stored_path
          : fs::path(workspace_.absolute(stored_path)).lexically_relative(workspace_.absolute(folder_)).string();
  return base_ ? (fs::path(*base_) / relative).string() : relative;
}

}  // namespace smart_tests
