#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <string>
#include <vector>

namespace smart_tests {

struct Rename {
  std::string to;  // First, so that renames sort by the new name.
  std::string from;

  auto operator<=>(const Rename&) const = default;
};

// How a test file stands to a change, as the source shows. Scores are from 0 to 1, each with the changed file behind
// it.
struct Relevance {
  std::string file;
  float similarity = 0;  // Of its text to the diff.
  std::string similar_to;
  float reach = 0;  // Through imports and names; 1 for a direct use.
  std::string reaches;
  std::uint32_t steps = 0;  // On the way there.
  bool imports = false;     // The first step is an import, not a mere name.
  float co_change = 0;      // How often it was edited together with a changed file.
  std::string changes_with;

  // All three in one: what --similarity selects by.
  [[nodiscard]] float score() const;

  bool operator==(const Relevance&) const = default;
  static void fields(auto& self, auto& visit) {
    visit(self.file, self.similarity, self.similar_to, self.reach, self.reaches, self.steps, self.imports,
          self.co_change, self.changes_with);
  }
};

// The files that a build is testing. Every list is sorted, and relative to the repository.
struct Change {
  // False if the change could not be worked out. `paths` then holds whatever part of it is certain.
  bool known = false;
  std::vector<std::string> paths;  // Deleted files and old names too.
  std::vector<std::string> deleted;
  std::vector<Rename> renames;
  std::string description;  // The range, or why it is unknown and the cure.

  std::vector<std::string> base_commits;  // Where it begins, in the main repository.
  std::string base_branch;                // Empty on the default branch.
  bool batch = false;                     // Many commits of the default branch at once, as in a nightly run.
  bool source_read = false;
  std::vector<Relevance> relevance;  // The most relevant test files.

  // Adds the files of `other`.
  void include(const Change& other);

  // For two views of one build's change, as from its shards. The order in which they meet does not matter.
  void merge(const Change& other);

  bool operator==(const Change&) const = default;
};

constexpr std::array<const char*, 3> k_usual_default_branches{"main", "master", "trunk"};

// More commits than this at once on the default branch are a batch.
constexpr std::size_t k_largest_single_change = 5;

}  // namespace smart_tests
