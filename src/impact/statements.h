#pragma once

// Tells from its text what kind of statement a block of code is, and what it defines.

#include <cstdint>
#include <string_view>

#include "impact/code_text.h"

namespace smart_tests {

enum class StatementKind : std::uint8_t {
  other,    // It runs for its effect, or is an entry of a table.
  control,  // Such as `if`, `try` or a namespace: the statements in it are at the same level as it is.
  import,
  variable,
  function,       // It only defines one, under a name or a key.
  type,           // A class or the like.
  declaration,    // One of TypeScript's types, which leaves nothing to run.
  documentation,  // A docstring.
};

struct Statement {
  StatementKind kind = StatementKind::other;
  std::string_view name;   // What it defines, if anything.
  std::string_view label;  // The text up to that name's end. It tells the statement from its neighbours.
};

// `text` is the statement's CodeText without its decorators, and the result points into it.
Statement statement_of(std::string_view text, Language language);

}  // namespace smart_tests
