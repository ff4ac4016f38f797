#pragma once

// Chooses the faults that `calibrate` makes from a project's commits, and the order in which it tries them.

#include <span>
#include <string>
#include <vector>

#include "domain/commit.h"
#include "domain/rehearsal.h"

namespace smart_tests {

// A commit that edits source code, compared with its first parent.
struct PastChange {
  std::string commit;
  std::string parent;
  std::size_t age = 0;              // How many commits have come since.
  std::vector<std::string> tests;   // The tests that it edits, with their data and helpers.
  std::vector<std::string> others;  // Its other files.
  bool rewrites_tests = false;      // It does more to tests than add lines.
};

struct FaultRecipe {
  FaultKind kind = FaultKind::without_tests;
  PastChange change;  // Empty for a mutation, which has the next two instead.
  std::string file;
  std::string text;

  [[nodiscard]] std::string id() const;
  // For people, such as "1a2b3c4d5e undone".
  [[nodiscard]] std::string describe() const;
};

// Source code that is neither a test nor set-up for a tool.
bool is_product_code(std::string_view path);

// `commits` are the first-parent history, newest first.
std::vector<PastChange> past_changes(std::span<const Commit> commits);

// The recipes of a kind other than `mutation`, newest first.
std::vector<FaultRecipe> recipes_of(FaultKind kind, std::span<const PastChange> changes);

// Takes the first recipes off the list, as far as they lie within `span` commits, and gives them oldest first. One full
// run, just before the oldest, serves them all as the nightly run would have.
std::vector<FaultRecipe> take_period(std::vector<FaultRecipe>& recipes, std::size_t span);

// The product's code among `files`, with those that change most often first.
std::vector<std::string> busiest_code(std::vector<std::string> files, std::span<const PastChange> changes);

// A patch with one hunk of `patch`, drawn by `seed`, or "" if there are fewer than two.
std::string one_hunk_of(std::string_view patch, std::string_view seed);

}  // namespace smart_tests
