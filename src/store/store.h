#pragma once

// The handle that the functions of store/ take. The folder has one file for each kind of thing that is stored.

#include "store/database.h"

namespace smart_tests {

constexpr RowId k_embedded_workspace = 1;

// One workspace of a database. The functions of this folder take it, and run inside the caller's transaction.
struct Store {
  Database& database;
  RowId workspace = k_embedded_workspace;
  // This is true in a team server, whose learner follows the uploads. A request then learns only a few builds itself,
  // and waits for the learner if more are needed; see service/suite_history.h.
  bool has_learner = false;
  bool read_only = false;  // If true, whatever has to be learned to answer a call is not saved.
};

}  // namespace smart_tests
