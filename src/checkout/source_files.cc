#include "checkout/source_files.h"

#include <algorithm>
#include <filesystem>

#include "base/digest.h"
#include "base/glob.h"
#include "base/sorted.h"
#include "domain/file_names.h"
#include "evidence/file_kinds.h"
#include "evidence/manifests.h"
#include "system/files.h"

namespace smart_tests {
namespace {

CachedKind cached_kind_of(const SourceFile& file) {
  if (is_manifest(file.path)) return CachedKind::manifest_summary;
  return file.is_test ? CachedKind::test_summary : CachedKind::source_summary;
}

bool is_worth_reading(const std::string& path) {
  return can_have_imports(path) || is_manifest(path);
}

std::string summarise(const SourceFile& file, std::string_view text) {
  return is_manifest(file.path) ? summarise_manifest(text) : summarise_file(text, file.is_test);
}

std::string in_working_tree(const SourceScope& scope, const std::string& path) {
  return is_absolute_path(path) ? path : normal_path(scope.root + "/" + path);
}

}  // namespace

SourceFiles::SourceFiles(const SourceScope& scope, std::span<const std::string> changed, SourceCache& cache)
    : scope_(scope), changed_(changed), cache_(cache) {}

SourceFile SourceFiles::file_at(std::string path) const {
  const bool is_test = sorted_contains(scope_.tests, path) || is_test_by_name(path);
  const bool is_changed = sorted_contains(changed_, path);
  return {.path = std::move(path), .is_test = is_test, .is_changed = is_changed};
}

bool SourceFiles::is_routed(const std::string& path) const {
  return std::ranges::any_of(scope_.routes, [&](const auto& route) {
    return std::ranges::any_of(route.second,
                               [&](const std::string& pattern) { return path_rule_matches(pattern, path); });
  });
}

bool SourceFiles::exists_here(const std::string& path) const {
  return !scope_.root.empty() && is_file(in_working_tree(scope_, path));
}

// A text that is not read by blob id is cached by a digest of its own.
FileSummary SourceFiles::summary_of(const SourceFile& file, std::string_view text) {
  if (text.empty() || (!is_worth_reading(file.path) && !sorted_contains(scope_.tests, file.path))) return {};
  const std::string digest = digest_of({text});
  const auto cached = cache_.find(cached_kind_of(file), digest);
  return FileSummary(cached ? *cached : cache_.add(cached_kind_of(file), digest, summarise(file, text)));
}

void SourceFiles::add_tree(const SourceRange& range, const GitTree& tree, BlobBatch& blobs) {
  files_.reserve(files_.size() + tree.entries().size() + scope_.edited.size() + changed_.size());
  for (const auto& entry : tree.entries()) {
    std::string path = path_in(range.folder, entry.path);
    const bool is_listed_test = sorted_contains(scope_.tests, path);
    if (is_listed_test) committed_tests_.push_back(path);
    if (sorted_contains(scope_.edited, path) && exists_here(path)) continue;
    if (!is_listed_test && !is_worth_reading(path)) {
      if (is_importable_asset(path) || is_routed(path)) files_.push_back(file_at(std::move(path)));
      continue;
    }
    SourceFile& file = files_.emplace_back(file_at(std::move(path)));
    if (const auto cached = cache_.find(cached_kind_of(file), entry.blob)) {
      file.summary = FileSummary(*cached);
      continue;
    }
    blobs.add(entry.blob, [this, index = files_.size() - 1, blob = entry.blob](std::string_view text) {
      SourceFile& read = files_[index];
      read.summary = FileSummary(cache_.add(cached_kind_of(read), blob, summarise(read, text)));
    });
  }
}

void SourceFiles::add_changed(const std::string& path, std::string_view text) {
  SourceFile& file = changed_files_.emplace_back(file_at(path));
  file.summary = summary_of(file, text);
}

FileTable SourceFiles::finish() && {
  // In CI a test may be generated, or not yet added to Git.
  auto uncommitted = scope_.edited;
  sort_unique(committed_tests_);
  std::ranges::set_difference(scope_.tests, committed_tests_, std::back_inserter(uncommitted));
  for (const auto& path : uncommitted) {
    if (!exists_here(path)) continue;
    SourceFile& file = files_.emplace_back(file_at(path));
    file.is_uncommitted = true;
    file.summary = summary_of(file, working_text(in_working_tree(scope_, path)));
  }
  // The table keeps the first file of each path, so these count only where there is no other.
  for (const auto& path : changed_) changed_files_.push_back(file_at(path));
  for (auto& file : changed_files_) {
    file.is_only_in_change = true;
    files_.push_back(std::move(file));
  }
  return FileTable(std::move(files_));
}

std::string working_text(const std::string& file) {
  std::error_code absent;
  const bool readable = std::filesystem::is_regular_file(std::filesystem::symlink_status(file, absent)) &&
                        std::filesystem::file_size(file, absent) <= k_largest_source;
  return readable ? read_bytes(open_for_reading(file).get(), file) : "";
}

}  // namespace smart_tests
