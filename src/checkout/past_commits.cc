#include "checkout/past_commits.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/text.h"

namespace smart_tests {
namespace {

constexpr std::size_t k_commits_for_co_change = 1000;

// A line of `rev-list --timestamp --parents`.
struct ListedCommit {
  Instant time = 0;
  std::string_view hashes;  // Its own and then its parents'. Together they decide its diff, even under a graft.

  [[nodiscard]] std::size_t parents() const { return std::ranges::count(hashes, ' '); }
};

std::vector<ListedCommit> commits_in(std::string_view listing) {
  std::vector<ListedCommit> commits;
  for (const auto line : lines_of(listing)) {
    const auto seconds = before_first(line, " ");
    commits.push_back({.time = 1000 * parse_integer(seconds).value_or(0), .hashes = trim(line.substr(seconds.size()))});
  }
  return commits;
}

// For each commit, its paths with a NUL after each. None of the commits may be a merge.
std::vector<std::string_view> paths_of(const Git& git, std::span<const ListedCommit> commits, SourceCache& cache) {
  std::vector<std::string_view> paths(commits.size());
  std::vector<std::size_t> unread;
  std::string hashes;
  for (std::size_t n = 0; n < commits.size(); ++n) {
    if (const auto cached = cache.find(CachedKind::files_of_commit, commits[n].hashes)) {
      paths[n] = *cached;
    } else {
      unread.push_back(n);
      hashes.append(before_first(commits[n].hashes, " ")).append("\n");
    }
  }
  if (unread.empty()) return paths;
  // This is a plumbing command, so no setting of the user's changes its output.
  auto read = parse_commit_files(
      git.require({"diff-tree", "--stdin", "--root", "--always", "-r", "-z", "--raw", "--no-renames"}, hashes));
  if (read.size() != unread.size()) throw Error("{}: git diff-tree was cut short", git.directory());
  for (std::size_t n = 0; n < unread.size(); ++n)
    paths[unread[n]] = cache.add(CachedKind::files_of_commit, commits[unread[n]].hashes, std::move(read[n]));
  return paths;
}

std::vector<FileId> ids_of(std::string_view paths, const SourceRange& range, const FileTable& files) {
  std::vector<FileId> ids;
  for (const auto path : nul_separated(paths)) {
    if (const auto file = range.folder.empty() ? files.find(path) : files.find(path_in(range.folder, path)))
      ids.push_back(*file);
  }
  return ids;
}

}  // namespace

void add_past_commits(const SourceRange& range, const FileTable& files, SourceCache& cache, PastCommits& commits) {
  if (range.base.empty()) return;
  const auto listing = range.git.run({"rev-list", "--timestamp", "--parents", "--no-merges",
                                      fmt::format("--max-count={}", k_commits_for_co_change), range.base, "--"});
  auto listed = commits_in(listing.output);
  // The first commit, like the oldest of a shallow clone, seems to add every file.
  std::erase_if(listed, [](const ListedCommit& commit) { return commit.parents() == 0; });
  std::vector<std::string_view> paths;
  try {
    paths = paths_of(range.git, listed, cache);
  } catch (const Error&) {
    // A treeless clone cannot diff old commits. The other scores are still worth having.
    return;
  }
  for (const auto each : paths) {
    if (std::cmp_less_equal(std::ranges::count(each, '\0'), k_largest_related_commit))
      commits.push_back(ids_of(each, range, files));
  }
}

Instant add_edit_times(const SourceRange& range, EditWindow window, const FileTable& files, SourceCache& cache,
                       std::span<Instant> edited_at) {
  const std::string listing = range.git.require(
      {"rev-list", "--timestamp", "--parents", fmt::format("--max-count={}", window.most_commits), range.tip, "--"});
  const auto listed = commits_in(listing);
  const bool is_shallow =
      std::ranges::any_of(listed, [](const auto& commit) { return commit.parents() == 0; }) && range.git.is_shallow();
  Instant known_since = window.since;
  std::vector<ListedCommit> recent;
  for (const auto& commit : listed) {
    // The oldest commit of a shallow clone seems to add every file, so nothing is known of it or of the time before.
    const bool ends_history =
        (is_shallow && commit.parents() == 0) || (listed.size() == window.most_commits && &commit == &listed.back());
    if (ends_history) known_since = std::max(known_since, commit.time + 1);
    if (!ends_history && commit.time >= window.since && commit.parents() <= 1) recent.push_back(commit);
  }
  const auto paths = paths_of(range.git, recent, cache);
  for (std::size_t n = 0; n < recent.size(); ++n) {
    for (const FileId file : ids_of(paths[n], range, files))
      edited_at[file] = std::max(edited_at[file], recent[n].time);
  }
  return known_since;
}

}  // namespace smart_tests
