#pragma once

// The one migration that rewrites blobs, which store/migrations.cc runs.

#include "store/database.h"

namespace smart_tests {

// Store formats 1 and 2 packed the fields of each struct by position. This rewrites those blobs in sections.
void convert_blobs_to_sections(Database& database);

}  // namespace smart_tests
