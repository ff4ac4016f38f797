#include "checkout/source_mapper.h"

#include <algorithm>
#include <deque>
#include <map>

#include "base/error.h"
#include "base/glob.h"
#include "base/sorted.h"
#include "base/text.h"
#include "checkout/git_output.h"
#include "checkout/source_reader.h"
#include "checkout/tree_summaries.h"
#include "relevance/file_links.h"
#include "system/files.h"

namespace smart_tests {
namespace {

struct EditTimes {
  StringMap<Instant> by_file;
  Instant known_since = 0;
};

// The edge of a shallow clone shows every file as added, so nothing is known of it or before it.
void add_edit_times(const Git& git, const Repository& repository, const MapQuestion& question, EditTimes& times) {
  const bool shallow = git.is_shallow();
  const std::string listing =
      git.require({"rev-list", "--timestamp", "--parents", fmt::format("--max-count={}", question.most_commits),
                   repository.commit, "--"});
  const auto commits = lines_of(trim(listing));
  std::string recent;
  for (const auto& line : commits) {
    const auto words = split(line, " ");
    const Instant time = 1000 * parse_integer(words.front()).value_or(0);
    const bool edge =
        (shallow && words.size() == 2) || (commits.size() == question.most_commits && &line == &commits.back());
    if (edge) times.known_since = std::max(times.known_since, time + 1);
    if (!edge && time >= question.edits_since) recent.append(words.at(1)).append("\n");
  }
  const std::string log = git.require(
      {"diff-tree", "--stdin", "--root", "-r", "-z", "--name-only", "--no-renames", "--format=/%ct"}, recent);
  Instant time = 0;
  for (auto entry : nul_separated(log)) {
    if (entry.starts_with('\n')) entry.remove_prefix(1);
    if (entry.starts_with('/')) {
      time = 1000 * parse_integer(entry.substr(1)).value_or(0);
    } else {
      Instant& latest = times.by_file[path_in(repository.folder.value_or(""), entry)];
      latest = std::max(latest, time);
    }
  }
}

class Mapper {
 public:
  Mapper(const Workspace& workspace, const MapQuestion& question, SummaryCache& cache)
      : workspace_(workspace),
        question_(question),
        cache_(cache),
        times_{.known_since = question.edits_since.value_or(INT64_MAX)} {}

  void add(const Repository& repository) {
    const std::string folder = repository.folder.value_or("");
    const Git git(workspace_.absolute(folder));
    std::vector<SourceFile> readable;
    std::vector<std::string> blobs;
    for (const auto& entry : tree_of(git, repository.commit)) {
      std::string path = path_in(folder, entry.path);
      if (has_links(path) || sorted_contains(question_.tests, path)) {
        readable.push_back(file_at(std::move(path)));
        blobs.push_back(entry.blob);
      } else if (can_be_linked(path) || is_routed(path)) {
        files_.emplace(path, file_at(path));
      }
    }
    summarise_blobs(git, blobs, readable, cache_);
    for (const auto& file : readable) files_.emplace(file.path, file);
    if (question_.edits_since) add_edit_times(git, repository, question_, times_);
  }

  SourceMap finish() {
    for (const auto& path : question_.changed) files_.emplace(path, file_at(path));
    // In CI a test may be generated, or not added to Git yet.
    std::vector<std::string> edited = question_.build.edits.paths;
    std::ranges::copy_if(question_.tests, std::back_inserter(edited),
                         [&](const std::string& path) { return !files_.contains(path); });
    for (const auto& path : edited) {
      if (!is_file(workspace_.absolute(path))) continue;
      SourceFile& file = files_[path] = file_at(path);
      if (has_links(path) || file.is_test)
        file.summary = &edited_.emplace_back(summarise_file(working_text(workspace_.absolute(path)), file.is_test));
      times_.by_file[path] = question_.build.position;
    }
    std::vector<SourceFile> sorted;
    sorted.reserve(files_.size());
    for (auto& [path, file] : files_) sorted.push_back(std::move(file));
    SourceMap map{.branch = question_.build.branch,
                  .files = link_files(sorted, question_.rules.routes),
                  .edits_known_since = times_.known_since,
                  .rules = question_.rules};
    for (auto& file : map.files) {
      if (const auto time = times_.by_file.find(file.path); time != times_.by_file.end()) file.edited_at = time->second;
    }
    return map;
  }

 private:
  [[nodiscard]] SourceFile file_at(std::string path) const {
    static const FileSummary k_nothing;
    const bool test = sorted_contains(question_.tests, path) || is_test_by_name(path);
    return {.path = std::move(path), .is_test = test, .summary = &k_nothing};
  }

  [[nodiscard]] bool is_routed(const std::string& path) const {
    return std::ranges::any_of(question_.rules.routes, [&](const auto& route) {
      return std::ranges::any_of(route.second,
                                 [&](const std::string& pattern) { return path_rule_matches(pattern, path); });
    });
  }

  const Workspace& workspace_;
  const MapQuestion& question_;
  SummaryCache& cache_;
  std::map<std::string, SourceFile> files_;
  std::deque<FileSummary> edited_;
  EditTimes times_;
};

}  // namespace

SourceMap map_source(const Workspace& workspace, const MapQuestion& question, SummaryCache& cache) {
  Mapper mapper(workspace, question, cache);
  for (const auto& repository : question.build.repositories) {
    if (repository.folder || &repository == question.build.repositories.data()) mapper.add(repository);
  }
  return mapper.finish();
}

}  // namespace smart_tests
