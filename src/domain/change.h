#pragma once

// The change under test: which files it touches, and how closely each test file is related to them.

#include <array>
#include <compare>
#include <cstdint>
#include <string>
#include <vector>

#include "base/describe.h"
#include "domain/test_path.h"

namespace smart_tests {

struct Rename {
  std::string to;  // First, so that renames sort by the new name.
  std::string from;

  auto operator<=>(const Rename&) const = default;
};
DESCRIBE_FIELDS(Rename, from, to);

// How closely a test file is related to a change, by three measures. Each is a score from 0 to 1, followed by the
// changed file that is responsible for it.
struct Relevance {
  std::string file;
  float similarity = 0;  // How similar the file's text is to the diff.
  std::string similar_to;
  float reach = 0;  // Closeness through imports and names; 1 for a direct use.
  std::string reaches;
  std::uint32_t steps = 0;  // The number of steps from this file to `reaches`.
  bool imports = false;     // The first step is an import, not a mere name.
  float co_change = 0;      // How often it was edited together with a changed file.
  std::string changes_with;
  std::vector<std::string> through;  // The first few files on the way from this one to `reaches`.

  // Combines the three measures into the score that --similarity selects by.
  [[nodiscard]] float score() const;

  bool operator==(const Relevance&) const = default;
};
DESCRIBE_FIELDS(Relevance, file, similarity, similar_to, reach, reaches, steps, imports, co_change, changes_with,
                through);

// What links one test to a change, beyond its file. Each score is a multiple of the average candidate's.
struct TestEvidence {
  TestPath test;
  float execution = 0;  // Each edit shares a weight among the tests whose traces lead to it.
  // The edit that gave most of that weight. Its line is 0 if the whole file counts.
  std::string edited_file;
  std::uint32_t edited_line = 0;
  bool is_direct = false;  // The test executes the edited function or reads the file, and not just code that uses it.
  float similarity = 0;    // How similar the case's own text is to the diff.
  bool is_spared = false;  // Its file is edited, but only in other cases.

  bool operator==(const TestEvidence&) const = default;
};
DESCRIBE_FIELDS(TestEvidence, test, execution, edited_file, edited_line, is_direct, similarity, is_spared);

// How much the two scores of TestEvidence count in one suite, as powers of their usual factors.
struct EvidencePowers {
  float execution = 1;
  float similarity = 1;

  auto operator<=>(const EvidencePowers&) const = default;
};
DESCRIBE_FIELDS(EvidencePowers, execution, similarity);

// What the traces say of a change. A test that they do not name as unaffected may be affected.
struct Impact {
  std::string traces;                // Which traces they are, for people.
  std::vector<TestPath> unaffected;  // Sorted.
  // Sorted. No trace has these changed source files, so only the source map can tell whether a test depends on them.
  std::vector<std::string> untraced;
  std::vector<std::string> unaccounted;  // Sorted. The traces cannot tell which tests depend on these changed files.
};
DESCRIBE_FIELDS(Impact, traces, unaffected, untraced, unaccounted);

// The files that a build is testing. Every list is sorted, and relative to the repository.
struct Change {
  // False if the change could not be worked out. `paths` then holds whatever part of it is certain.
  bool known = false;
  std::vector<std::string> paths;  // Includes deleted files, and the old names of renamed ones.
  std::vector<std::string> deleted;
  std::vector<Rename> renames;
  std::string description;  // The range of commits, or why the change is unknown and how to fix that.

  std::vector<std::string> base_commits;  // The commits of the main repository that the change starts from.
  std::string base_branch;                // Empty on the default branch.
  bool batch = false;                     // Many commits of the default branch at once, as in a nightly run.
  bool source_read = false;
  std::vector<Relevance> relevance;    // The most relevant test files.
  std::vector<std::string> harmless;   // Those of `paths` whose edit does no more than raise a version or the like.
  std::vector<TestEvidence> evidence;  // Sorted by test. A test that is not here has none.
  EvidencePowers powers;               // Those that the change was ranked with.

  // Drops `relevance` and `evidence`, which are long, and which only the ranking needs.
  void drop_scores();

  // The `paths` without the harmless ones.
  [[nodiscard]] std::vector<std::string> paths_that_matter() const;

  // Adds the files of `other`.
  void include(const Change& other);

  // Combines two views of one build's change, such as those of two shards. The order of merging does not matter.
  void merge(const Change& other);

  bool operator==(const Change&) const = default;
};
DESCRIBE_FIELDS(Change, known, paths, deleted, renames, description, base_commits, base_branch, batch, source_read,
                relevance, harmless, evidence, powers);

constexpr std::array<const char*, 3> k_usual_default_branches{"main", "master", "trunk"};

// More commits than this at once on the default branch are a batch.
constexpr std::size_t k_largest_single_change = 5;

}  // namespace smart_tests
