#pragma once

// Each kind of evidence gives a column of these, with one for every file of the table.

#include "evidence/file_table.h"

namespace smart_tests {

struct FileScore {
  float value = 0;     // From 0 to 1.
  FileId changed = 0;  // The changed file that gave this score, for the reason that a user sees.

  void raise_to(float score, FileId cause) {
    if (score > value) *this = {.value = score, .changed = cause};
  }
};

}  // namespace smart_tests
