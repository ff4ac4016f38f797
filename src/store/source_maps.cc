#include "store/source_maps.h"

#include "base/packing.h"
#include "domain/json_codec.h"
#include "store/stored_json.h"

namespace smart_tests {
namespace {

// The files are written one by one, because a JSON tree of them all takes several times the memory of its text.
std::string json_of(const SourceMap& map) {
  Json rest = to_json_value(SourceMap{
      .version = map.version, .branch = map.branch, .edits_known_since = map.edits_known_since, .rules = map.rules});
  rest.erase("files");
  std::string text = json_text(rest);
  text.pop_back();
  text += rest.empty() ? R"("files":[)" : R"(,"files":[)";
  for (const auto& file : map.files)
    text.append(&file == map.files.data() ? "" : ",").append(json_text(to_whole_json(file)));
  return std::move(text) + "]}";
}

}  // namespace

void save_source_map(Store store, RowId suite, const SourceMap& map) {
  store.database.execute("DELETE FROM source_maps WHERE suite_id = ?", {suite});
  store.database.execute(
      "INSERT INTO source_maps (suite_id, head, details) VALUES (?, ?, ?)",
      {suite, to_json_text(SourceMap{.version = map.version, .branch = map.branch, .rules = map.rules}),
       Blob{pack(json_of(map))}});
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
