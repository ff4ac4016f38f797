#include "evidence/co_change.h"

#include <map>

namespace smart_tests {
namespace {

// Each changed file is taken to have this many more commits by itself, so that one shared commit proves little.
constexpr float k_unseen_commits = 2;

struct Companions {
  float commits = 0;
  std::map<FileId, float> commits_with;
};

}  // namespace

std::vector<FileScore> co_change_scores(const FileTable& files, std::span<const FileDiff> diffs,
                                        const PastCommits& commits) {
  std::map<FileId, Companions> by_changed_file;
  for (const auto& diff : diffs) by_changed_file.try_emplace(diff.file);
  for (const auto& commit : commits) {
    for (const FileId file : commit) {
      const auto changed = by_changed_file.find(file);
      if (changed == by_changed_file.end()) continue;
      ++changed->second.commits;
      for (const FileId other : commit) {
        if (other != file) ++changed->second.commits_with[other];
      }
    }
  }
  std::vector<FileScore> scores(files.size());
  for (const auto& [changed, companions] : by_changed_file) {
    for (const auto& [file, together] : companions.commits_with)
      scores[file].raise_to(together / (companions.commits + k_unseen_commits), changed);
  }
  return scores;
}

}  // namespace smart_tests
