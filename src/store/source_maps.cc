#include "store/source_maps.h"

#include "base/packing.h"
#include "store/stored_json.h"

namespace smart_tests {

void save_source_map(Store store, RowId suite, const SourceMap& map) {
  store.database.execute("DELETE FROM source_maps WHERE suite_id = ?", {suite});
  store.database.execute(
      "INSERT INTO source_maps (suite_id, head, details) VALUES (?, ?, ?)",
      {suite, to_json_text(SourceMap{.version = map.version, .branch = map.branch, .rules = map.rules}),
       Blob{pack(to_json_text(map))}});
}

std::optional<SourceMap> load_source_map(Store store, RowId suite) {
  const auto packed = store.database.bytes("SELECT details FROM source_maps WHERE suite_id = ?", {suite});
  return packed ? std::optional(from_stored_json<SourceMap>(unpack<std::string>(*packed))) : std::nullopt;
}

std::optional<SourceMap> source_map_head(Store store, RowId suite) {
  const auto head = store.database.bytes("SELECT head FROM source_maps WHERE suite_id = ?", {suite});
  return head ? std::optional(from_stored_json<SourceMap>(*head)) : std::nullopt;
}

}  // namespace smart_tests
