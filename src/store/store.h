#pragma once

#include "store/database.h"

namespace smart_tests {

constexpr RowId k_embedded_workspace = 1;

// One workspace of a database. The functions of this folder take it, and run inside the caller's transaction.
struct Store {
  Database& database;
  RowId workspace = k_embedded_workspace;
  // Something calls `learn_more` after uploads, so they need not learn, and a reader need not wait for much of it.
  bool has_learner = false;
  bool read_only = false;  // What is learned on the way is not saved.
};

}  // namespace smart_tests
