#include "checkout/source_reader.h"

#include <algorithm>

#include "checkout/source_files.h"
#include "evidence/harmless_edits.h"
#include "evidence/relevance.h"
#include "evidence/source_map_export.h"

namespace smart_tests {
namespace {

// Where the change begins makes no difference to the graph.
bool gives_the_same_graph(const SourceScope& one, const SourceScope& other) {
  const auto same_tree = [](const SourceRange& a, const SourceRange& b) {
    return a.folder == b.folder && a.tip == b.tip;
  };
  return std::ranges::equal(one.ranges, other.ranges, same_tree) && one.root == other.root &&
         one.edited == other.edited && one.tests == other.tests && one.routes == other.routes &&
         one.visits == other.visits;
}

}  // namespace

// The texts are read along with the graph's files, so that one Git process serves both.
const DependencyGraph& SourceReader::read_graph(const SourceScope& scope, const Change& change, ChangedTexts& texts) {
  graph_.reset();
  SourceFiles files(scope, change.paths, cache_);
  for (const auto& range : scope.ranges) {
    const GitTree tree(range.git, range.tip);
    BlobBatch blobs;
    files.add_tree(range, tree, blobs);
    request_texts(scope, range, tree, change, texts, blobs);
    blobs.read(range.git, k_largest_source);
  }
  for (const auto& [path, text] : texts) {
    if (text.after.empty()) files.add_changed(path, text.before);
  }
  scope_of_graph_ = scope;
  changed_in_graph_ = change.paths;
  return graph_.emplace(std::move(files).finish(), scope.routes, scope.visits);
}

void SourceReader::add_relevance(const SourceScope& scope, Change& change) {
  if (!change.paths.empty()) {
    auto texts = files_to_diff(change);
    const DependencyGraph& graph = read_graph(scope, change, texts);
    std::vector<FileDiff> diffs;
    change.harmless.clear();
    for (const auto& [path, text] : texts) {
      if (const auto file = graph.files().find(path)) diffs.push_back(diff_of(*file, path, text.before, text.after));
      const bool is_renamed = std::ranges::find(change.renames, path, &Rename::to) != change.renames.end();
      if (!is_renamed && is_harmless_edit(path, text.before, text.after)) change.harmless.push_back(path);
    }
    PastCommits commits;
    for (const auto& range : scope.ranges) add_past_commits(range, graph.files(), cache_, commits);
    change.relevance = relevance_of(graph, diffs, commits);
  }
  change.source_read = true;
}

SourceMap SourceReader::map(const SourceScope& scope, const MapOptions& options) {
  const bool is_at_hand = graph_ && gives_the_same_graph(scope, scope_of_graph_) &&
                          (options.changed.empty() || options.changed == changed_in_graph_);
  ChangedTexts no_texts;
  const DependencyGraph& graph = is_at_hand ? *graph_ : read_graph(scope, {.paths = options.changed}, no_texts);
  const FileTable& files = graph.files();

  SourceMap map{.edits_known_since = options.edits ? options.edits->since : INT64_MAX};
  std::vector<Instant> edited_at(files.size());
  for (const auto& range : scope.ranges) {
    if (options.edits)
      map.edits_known_since =
          std::max(map.edits_known_since, add_edit_times(range, *options.edits, files, cache_, edited_at));
  }
  for (const FileId file : files.ids()) {
    if (files[file].is_uncommitted) edited_at[file] = options.time_of_uncommitted_edits;
  }
  map.files =
      mapped_files_of(graph, options.changed.empty() ? MapScope::without_change : MapScope::with_change, edited_at);
  return map;
}

bool SourceReader::has_read(const std::string& commit) const {
  return graph_ && std::ranges::any_of(scope_of_graph_.ranges, [&](const auto& range) { return range.tip == commit; });
}

}  // namespace smart_tests
