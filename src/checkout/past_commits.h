#pragma once

// Reads which files the past commits touched: for the ranking's co-change score, and for `--strategy recent`.
// Diffing a commit is slow in a large repository, so its list of files is cached.

#include <span>
#include <vector>

#include "base/time.h"
#include "checkout/source_cache.h"
#include "checkout/source_scope.h"
#include "evidence/co_change.h"

namespace smart_tests {

// Appends the last commits before the range's change. It appends none if the clone lacks their trees.
void add_past_commits(const SourceRange& range, const FileTable& files, SourceCache& cache, PastCommits& commits);

// How far back to look for edits.
struct EditWindow {
  Instant since = 0;
  std::size_t most_commits = 100'000;
};

// Raises each file's entry in `edited_at` to the time of its last commit in the window. Returns the time since which
// that is complete, which is after the window's start if the history ends sooner. Throws Error if Git cannot tell.
Instant add_edit_times(const SourceRange& range, EditWindow window, const FileTable& files, SourceCache& cache,
                       std::span<Instant> edited_at);

}  // namespace smart_tests
