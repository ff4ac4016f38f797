#include "checkout/source_reader.h"

#include <algorithm>
#include <deque>
#include <map>

#include "base/error.h"
#include "base/sorted.h"
#include "checkout/git_objects.h"
#include "checkout/repositories.h"
#include "checkout/tree_summaries.h"
#include "domain/file_names.h"
#include "relevance/signals.h"

namespace smart_tests {
namespace {

constexpr std::size_t k_most_diffs = 300;
constexpr std::size_t k_commits_searched = 1000;

struct Versions {
  std::string before;
  std::string after;
};

// Spread over a huge change.
std::vector<std::string> files_to_diff(const Change& change) {
  std::vector<std::string> paths;
  const std::size_t step = 1 + (change.paths.size() / (k_most_diffs + 1));
  for (std::size_t n = 0; n < change.paths.size(); n += step) paths.push_back(change.paths[n]);
  return paths;
}

class SourceReader {
 public:
  SourceReader(const SourceQuestion& question, SummaryCache& cache, const Change& change)
      : question_(question), cache_(cache), change_(change) {
    for (auto& path : files_to_diff(change)) versions_[std::move(path)];
  }

  void add(const SourceRange& range) {
    const auto tree = tree_of(range.git, range.tip);
    add_summaries(range, tree);
    add_versions(range, tree);
    for (auto& commit :
         range.base.empty() ? PastCommits() : files_of_commits(range.git, range.base, k_commits_searched)) {
      for (auto& path : commit) path = path_in(range.folder, path);
      commits_.push_back(std::move(commit));
    }
  }

  std::vector<Relevance> finish() {
    std::vector<FileDiff> diffs;
    std::erase_if(files_, [&](const SourceFile& file) { return versions_.contains(file.path); });
    // A deleted file stays in the graph, to lead to its users.
    for (const auto& [path, text] : versions_) {
      diffs.push_back(diff_of(path, text.before, text.after));
      const std::string& latest = text.after.empty() ? text.before : text.after;
      const bool test = is_test(path);
      files_.push_back({.path = path,
                        .is_test = test,
                        .summary = &changed_.emplace_back(summarise_file(is_indexed(path) ? latest : "", test))});
    }
    std::ranges::stable_sort(files_, {}, &SourceFile::path);
    return relevance_of(files_, diffs, commits_);
  }

 private:
  [[nodiscard]] bool is_test(const std::string& path) const {
    return sorted_contains(question_.tests, path) || is_test_by_name(path);
  }

  [[nodiscard]] bool is_indexed(const std::string& path) const {
    return (is_source_file(path) && !path.contains("node_modules/")) || sorted_contains(question_.tests, path);
  }

  void add_summaries(const SourceRange& range, const std::vector<TreeEntry>& tree) {
    const std::size_t first = files_.size();
    std::vector<std::string> blobs;
    for (const auto& entry : tree) {
      std::string path = path_in(range.folder, entry.path);
      if (!is_indexed(path)) continue;
      const bool test = is_test(path);
      files_.push_back({.path = std::move(path), .is_test = test});
      blobs.push_back(entry.blob);
    }
    summarise_blobs(range.git, blobs, std::span(files_).subspan(first), cache_);
  }

  // The innermost repository that holds it.
  [[nodiscard]] const SourceRange* range_of(const std::string& path) const {
    const SourceRange* found = nullptr;
    for (const auto& range : question_.ranges) {
      if (path.starts_with(path_in(range.folder, "")) &&
          (found == nullptr || range.folder.size() > found->folder.size()))
        found = &range;
    }
    return found;
  }

  void add_versions(const SourceRange& range, const std::vector<TreeEntry>& tree) {
    const std::size_t prefix = path_in(range.folder, "").size();
    // A partial clone would have to download the old versions, so there all of a file counts as edited.
    const bool has_base = !range.base.empty() && !range.git.is_partial();
    std::vector<std::string> objects;
    std::vector<std::string*> texts;
    for (auto& [path, text] : versions_) {
      if (range_of(path) != &range) continue;
      const std::string name = path.substr(prefix);
      if (has_base) {
        const auto rename = std::ranges::find(change_.renames, path, &Rename::to);
        objects.push_back(range.base + ":" + (rename != change_.renames.end() ? rename->from.substr(prefix) : name));
        texts.push_back(&text.before);
      }
      const auto entry = std::ranges::lower_bound(tree, name, {}, &TreeEntry::path);
      if (sorted_contains(question_.edited, path)) {
        text.after = working_text(range.git.directory() + "/" + name);
      } else if (entry != tree.end() && entry->path == name) {
        objects.push_back(entry->blob);
        texts.push_back(&text.after);
      }
    }
    read_blobs(range.git, objects, k_largest_source, [&](std::size_t n, std::string_view text) { *texts[n] = text; });
  }

  const SourceQuestion& question_;
  SummaryCache& cache_;
  const Change& change_;
  std::map<std::string, Versions> versions_;
  std::vector<SourceFile> files_;
  std::deque<FileSummary> changed_;
  PastCommits commits_;
};

}  // namespace

bool is_test_by_name(std::string_view path) {
  return is_source_file(path) && (is_named_as_test(path) || looks_like_test_file(path));
}

void read_source(const SourceQuestion& question, SummaryCache& cache, Change& change) {
  if (!change.paths.empty()) {
    SourceReader reader(question, cache, change);
    for (const auto& range : question.ranges) reader.add(range);
    change.relevance = reader.finish();
  }
  change.source_read = true;
}

}  // namespace smart_tests
