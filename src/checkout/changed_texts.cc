#include "checkout/changed_texts.h"

#include <algorithm>

#include "base/sorted.h"
#include "checkout/source_files.h"

namespace smart_tests {
namespace {

constexpr std::size_t k_most_diffs = 300;

// The innermost repository that holds the file.
const SourceRange* range_of(const SourceScope& scope, const std::string& path) {
  const SourceRange* found = nullptr;
  for (const auto& range : scope.ranges) {
    if (path.starts_with(path_in(range.folder, "")) && (found == nullptr || range.folder.size() > found->folder.size()))
      found = &range;
  }
  return found;
}

BlobBatch::Receiver into(std::string& text) {
  return [&text](std::string_view content) { text = content; };
}

}  // namespace

ChangedTexts files_to_diff(const Change& change) {
  ChangedTexts texts;
  const std::size_t step = 1 + (change.paths.size() / (k_most_diffs + 1));
  for (std::size_t n = 0; n < change.paths.size(); n += step) texts.try_emplace(change.paths[n]);
  return texts;
}

void request_texts(const SourceScope& scope, const SourceRange& range, const GitTree& tree, const Change& change,
                   ChangedTexts& texts, BlobBatch& blobs) {
  const std::size_t prefix = path_in(range.folder, "").size();
  // A partial clone would have to download the old versions, so there all of a file counts as edited.
  const bool has_base = !range.base.empty() && !range.git.is_partial();
  for (auto& [path, text] : texts) {
    if (range_of(scope, path) != &range) continue;
    const std::string name = path.substr(prefix);
    if (has_base) {
      const auto rename = std::ranges::find(change.renames, path, &Rename::to);
      const std::string old_name = rename != change.renames.end() ? rename->from.substr(prefix) : name;
      blobs.add(range.base + ":" + old_name, into(text.before));
    }
    if (sorted_contains(scope.edited, path)) {
      text.after = working_text(range.git.directory() + "/" + name);
    } else if (const auto blob = tree.blob_of(name); !blob.empty()) {
      blobs.add(blob, into(text.after));
    }
  }
}

}  // namespace smart_tests
