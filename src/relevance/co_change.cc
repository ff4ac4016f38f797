#include <map>

#include "relevance/signals.h"

namespace smart_tests {
namespace {

// Files meet in a larger commit by chance.
constexpr std::size_t k_largest_commit = 40;

}  // namespace

void add_co_change(std::span<const SourceFile> files, std::span<const FileDiff> diffs, const PastCommits& commits,
                   std::span<Relevance> found) {
  std::map<std::string_view, std::vector<const std::vector<std::string>*>> commits_of;
  for (const auto& diff : diffs) commits_of[diff.path];
  for (const auto& commit : commits) {
    if (commit.size() > k_largest_commit) continue;
    for (const auto& path : commit) {
      if (const auto changed = commits_of.find(path); changed != commits_of.end()) changed->second.push_back(&commit);
    }
  }
  for (const auto& [changed, own] : commits_of) {
    std::map<std::size_t, float> together;
    for (const auto* commit : own) {
      for (const auto& path : *commit) {
        if (path != changed) ++together[index_in(files, path)];
      }
    }
    together.erase(files.size());
    for (const auto& [file, count] : together) {
      const float share = count / static_cast<float>(own.size() + 2);
      if (share <= found[file].co_change) continue;
      found[file].co_change = share;
      found[file].changes_with = changed;
    }
  }
}

}  // namespace smart_tests
