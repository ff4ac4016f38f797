#include "checkout/traced_sources.h"

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "base/sorted.h"
#include "base/text.h"
#include "checkout/changed_texts.h"
#include "checkout/ci_files.h"
#include "checkout/source_files.h"
#include "evidence/file_kinds.h"
#include "impact/case_evidence.h"
#include "impact/change_reach.h"
#include "impact/drift.h"
#include "system/files.h"

namespace smart_tests {
namespace {

constexpr std::size_t k_most_test_files = 400;
constexpr std::size_t k_most_rows = 5000;

std::vector<std::string> files_of_cases(std::span<const TestPath> candidates) {
  std::vector<std::string> files;
  std::string_view previous = "\n";
  for (const auto& test : candidates) {
    if (test.is_single_case() && std::exchange(previous, test.prefix(1)) != test.prefix(1))
      files.push_back(test.file());
  }
  sort_unique(files);
  return files;
}

// The files in which the cases are defined. Of very many, it gives those that are most relevant.
std::vector<std::string> test_files_to_read(std::span<const TestPath> candidates, const Change& change,
                                            const GitTree& tree) {
  auto files = files_of_cases(candidates);
  if (sorted_contains(files, "")) {
    for (const auto& entry : tree.entries()) {
      if (is_test_by_name(entry.path)) files.emplace_back(entry.path);
    }
  }
  if (files.size() <= k_most_test_files) return files;
  auto best = change.relevance;
  std::ranges::stable_sort(best, std::greater<>(), &Relevance::score);
  best.resize(std::min(best.size(), k_most_test_files));
  files.clear();
  std::ranges::transform(best, std::back_inserter(files), &Relevance::file);
  return files;
}

struct Sources {
  CodeFiles files;
  ChangedTexts changed;
};

// Only the main repository is traced, so a file of any other has no text here.
Sources read_sources(const SourceScope& scope, const Change& change, std::span<const TestPath> candidates,
                     const Traces& traces) {
  const SourceRange& range = scope.ranges.front();
  const GitTree tree(range.git, range.tip);
  Sources sources{.changed = files_to_diff(change)};
  BlobBatch blobs;
  request_texts(scope, range, tree, change, sources.changed, blobs);
  auto paths = test_files_to_read(candidates, change, tree);
  std::ranges::transform(traces.files, std::back_inserter(paths), &TracedFile::path);
  sort_unique(paths);
  for (const auto& path : paths) {
    if (const auto blob = tree.blob_of(path); !blob.empty() && !sources.changed.contains(path))
      blobs.add(blob, [&, blob](std::string_view text) {
        sources.files.try_emplace(path, path, std::string(text), std::string(blob));
      });
  }
  blobs.read(range.git, k_largest_source);
  for (const auto& [path, text] : sources.changed) sources.files.try_emplace(path, path, text.after, "");
  return sources;
}

// Git leaves an empty folder in the place of a submodule that is not checked out.
bool is_absent_submodule(const SourceScope& scope, const std::string& path) {
  std::error_code absent;
  const std::string folder = scope.root + "/" + path;
  return !scope.root.empty() && is_directory(folder) && std::filesystem::is_empty(folder, absent);
}

void place_change(const SourceScope& scope, const Change& change, const Traces& traces, const CodeFiles& files,
                  const std::deque<ChangedFile>& changed, TestLinks& links) {
  TracedCode code(traces, files);
  if (changed.size() < change.paths.size()) {
    links.problem = "the change has too many files";
  } else if (are_outdated(code)) {
    links.problem = "too much has changed since they were recorded";
  } else {
    links.impact = impact_of(code, changed, change, links.evidence);
    std::erase_if(links.impact->unaccounted, [&](const std::string& path) {
      return defines_another_pipeline(path, files.at(path).text()) || is_absent_submodule(scope, path);
    });
  }
}

// Two digits are plenty, and compress well.
float rounded(float score) {
  int exponent = 0;
  const float fraction = std::frexp(score, &exponent);
  return score < 0.01F ? 0 : std::ldexp(std::round(fraction * 32), exponent - 5);
}

// Keeps the rows that say something, and of very many the strongest.
void keep_the_best(std::vector<TestEvidence>& evidence) {
  for (auto& row : evidence) {
    row.execution = row.execution > 0 ? std::max(0.01F, rounded(row.execution)) : 0;
    row.similarity = rounded(row.similarity);
  }
  const auto strength = [](const TestEvidence& row) { return row.execution + row.similarity; };
  std::vector<float> strengths;
  std::ranges::transform(evidence, std::back_inserter(strengths), strength);
  std::ranges::sort(strengths, std::greater<>());
  const float least = strengths.size() > k_most_rows ? strengths[k_most_rows] : 0;
  std::erase_if(evidence, [&](const TestEvidence& row) { return strength(row) <= least && !row.is_spared; });
}

}  // namespace

Traces traces_from(const RawTraces& raw, const Workspace& workspace, Instant started_at) {
  const Git git(workspace.root);
  const GitTree tree(git, "HEAD");
  // This lists edited and untracked files, and unlike `git status` it writes nothing.
  const std::string listing = git.require({"ls-files", "-z", "--modified", "--others", "--exclude-standard"});
  auto uncommitted = nul_separated(listing);
  sort_unique(uncommitted);
  std::map<std::string, TracedSource> sources;
  for (const auto& path : raw.files) {
    const auto below = std::ranges::lower_bound(tree.entries(), path_in(path, ""), {}, &GitTree::Entry::path);
    const bool is_folder = below != tree.entries().end() && below->path.starts_with(path_in(path, ""));
    if (sorted_contains(uncommitted, path) || is_folder) {
      sources[path] = {};
    } else if (const auto blob = tree.blob_of(path); !blob.empty()) {
      sources[path].blob = blob;
    }
  }
  for (const auto number : raw.code_files) {
    const auto source = sources.find(raw.files[number]);
    const std::string file = workspace.absolute(raw.files[number]);
    if (source != sources.end() && source->second.text.empty() && is_file(file) && modified_at(file) <= started_at)
      source->second.text = working_text(file);
  }
  return place_traces(raw, sources);
}

TestLinks link_tests(const SourceScope& scope, const Change& change, std::span<const TestPath> candidates,
                     const Traces& traces) {
  TestLinks links;
  const bool has_cases = std::ranges::any_of(candidates, &TestPath::is_single_case);
  if (scope.ranges.empty() || !scope.ranges.front().folder.empty() ||
      (traces.tests.empty() && (!has_cases || change.paths.empty())))
    return links;
  const Sources sources = read_sources(scope, change, candidates, traces);
  std::deque<ChangedFile> changed;
  std::optional<bool> is_blobless;
  for (const auto& [path, text] : sources.changed) {
    const bool lacks_old_text = text.before.empty() && !text.after.empty();
    // A blobless clone has the old text of no file.
    if (lacks_old_text && !is_blobless) is_blobless = scope.ranges.front().git.is_partial();
    changed.emplace_back(sources.files.at(path), text.before, lacks_old_text && is_blobless == false);
  }
  for (const auto& test : candidates) links.evidence.push_back({.test = test});
  // A browser's traces have only URLs.
  if (!std::ranges::all_of(traces.tests, &TracedTest::is_partial))
    place_change(scope, change, traces, sources.files, changed, links);
  if (has_cases && !changed.empty()) add_case_evidence(sources.files, changed, traces, links.evidence);
  keep_the_best(links.evidence);
  return links;
}

bool needs_relevance(std::span<const TestPath> candidates) {
  const auto files = files_of_cases(candidates);
  return files.size() > k_most_test_files || sorted_contains(files, "");
}

}  // namespace smart_tests
