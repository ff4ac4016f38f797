#pragma once

// Finds the blocks in which two versions of a file differ. Comments, layout and the order of definitions do not count.

#include <cstdint>
#include <string_view>
#include <vector>

#include "impact/outline.h"

namespace smart_tests {

enum class EditKind : std::uint8_t {
  added,
  removed,
  own_text,  // The block's own lines differ, or it has moved among its neighbours.
  decorators,
  mention,  // The block is as it was, but it mentions a name that an edit affects.
};

struct Edit {
  const Outline* version = nullptr;  // The old one if the block was removed, and else the new one.
  BlockId block = 0;
  EditKind kind = EditKind::own_text;
  // Imports outside functions are compared by the names that they bind, with an edit for each. "*" stands for names
  // that are not known, and for an import that is there for its effect.
  std::string_view imported;
};

std::vector<Edit> edits_between(const Outline& before, const Outline& after);

}  // namespace smart_tests
