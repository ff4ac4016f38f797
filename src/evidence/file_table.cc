#include "evidence/file_table.h"

#include <algorithm>
#include <map>

#include "domain/file_names.h"

namespace smart_tests {
namespace {

void add_go_packages(std::vector<SourceFile>& files) {
  std::map<std::string, bool> is_only_in_change;
  for (const auto& file : files) {
    if (file.path.ends_with(".go"))
      is_only_in_change.try_emplace(go_package_of(file.path), true).first->second &= file.is_only_in_change;
  }
  for (const auto& [package, only] : is_only_in_change) files.push_back({.path = package, .is_only_in_change = only});
}

}  // namespace

std::string go_package_of(std::string_view path) {
  return std::string(path.contains('/') ? folder_of(path) : ".") + "/";
}

FileTable::FileTable(std::vector<SourceFile> files) : files_(std::move(files)) {
  add_go_packages(files_);
  // Git lists a tree in this order already, so usually only the last few files need sorting.
  const auto unsorted = std::ranges::is_sorted_until(files_, {}, &SourceFile::path);
  std::ranges::stable_sort(unsorted, files_.end(), {}, &SourceFile::path);
  std::ranges::inplace_merge(files_, unsorted, {}, &SourceFile::path);
  files_.erase(std::ranges::unique(files_, {}, &SourceFile::path).begin(), files_.end());
}

std::optional<FileId> FileTable::find(std::string_view path) const {
  const auto found = std::ranges::lower_bound(files_, path, std::less<>(), &SourceFile::path);
  if (found == files_.end() || found->path != path) return std::nullopt;
  return static_cast<FileId>(found - files_.begin());
}

FileIds FileTable::starting_with(std::string_view prefix) const {
  const auto found = std::ranges::equal_range(
      files_, prefix, {}, [&](const SourceFile& file) { return std::string_view(file.path).substr(0, prefix.size()); });
  return {static_cast<FileId>(found.begin() - files_.begin()), static_cast<FileId>(found.end() - files_.begin())};
}

}  // namespace smart_tests
