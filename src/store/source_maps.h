#pragma once

// Stores each suite's map of the source, which lets a server apply strategies without a checkout.

#include <optional>

#include "domain/source_map.h"
#include "store/store.h"

namespace smart_tests {

// Replaces the suite's map, since only the latest is kept.
void save_source_map(Store store, RowId suite, const SourceMap& map);
std::optional<SourceMap> load_source_map(Store store, RowId suite);
// Loads the map without its files.
std::optional<SourceMap> source_map_head(Store store, RowId suite);

}  // namespace smart_tests
