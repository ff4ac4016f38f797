#pragma once

// The handle that the functions of store/ take. The folder has one file for each kind of thing that is stored.

#include "store/database.h"

namespace smart_tests {

constexpr RowId k_embedded_workspace = 1;

// One workspace of a database. The functions of this folder take it, and run inside the caller's transaction.
struct Store {
  Database& database;
  RowId workspace = k_embedded_workspace;
  // A server's learner calls `learn_more` after uploads. Uploads then need not learn, and a reader may use a slightly
  // older history rather than wait.
  bool has_learner = false;
  bool read_only = false;  // If true, whatever has to be learned to answer a call is not saved.
};

}  // namespace smart_tests
