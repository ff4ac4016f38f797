#pragma once

// Stores what a ranking was made from, so that its reasons can be put into words later. service/explanations.h packs
// and unpacks these blobs.

#include <optional>
#include <string>

#include "store/store.h"

namespace smart_tests {

struct StoredClues {
  std::string trees;  // Many plans have the same trees, which are stored only once.
  std::string clues;
};

void save_packed_clues(Store store, RowId suite, std::string_view uid, const StoredClues& stored);
std::optional<StoredClues> load_packed_clues(Store store, RowId suite, std::string_view uid);

}  // namespace smart_tests
