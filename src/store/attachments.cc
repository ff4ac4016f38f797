#include "store/attachments.h"

#include "base/digest.h"
#include "base/packing.h"

namespace smart_tests {

void save_attachment(Store store, RowId session, const Attachment& attachment) {
  store.database.execute(
      "INSERT INTO attachments (session_id, name, digest, content) VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING",
      {session, attachment.name, digest_of({attachment.text}), Blob{pack(attachment.text)}});
}

std::vector<Attachment> attachments_of(Store store, RowId session) {
  std::vector<Attachment> attachments;
  store.database.query(
      "SELECT name, content FROM attachments WHERE session_id = ? ORDER BY name, digest", {session},
      [&](const Row& row) {
        attachments.push_back({.name = std::string(row.bytes(0)), .text = unpack<std::string>(row.bytes(1))});
      });
  return attachments;
}

std::vector<std::string> attachment_names(Store store, RowId session) {
  std::vector<std::string> names;
  store.database.query("SELECT name FROM attachments WHERE session_id = ? ORDER BY name, digest", {session},
                       [&](const Row& row) { names.emplace_back(row.bytes(0)); });
  return names;
}

std::optional<std::string> attachment_text(Store store, RowId session, std::int64_t index) {
  const auto packed = store.database.bytes(
      "SELECT content FROM attachments WHERE session_id = ? ORDER BY name, digest LIMIT 1 OFFSET ?", {session, index});
  return packed ? std::optional(unpack<std::string>(*packed)) : std::nullopt;
}

}  // namespace smart_tests
