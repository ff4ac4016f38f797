#pragma once

#include <optional>

#include "domain/source_map.h"
#include "store/store.h"

namespace smart_tests {

// A suite has one: the latest.
void save_source_map(Store store, RowId suite, const SourceMap& map);
std::optional<SourceMap> load_source_map(Store store, RowId suite);
// Without its files.
std::optional<SourceMap> source_map_head(Store store, RowId suite);

}  // namespace smart_tests
