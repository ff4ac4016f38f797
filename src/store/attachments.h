#pragma once

// Stores the files, such as logs, that are attached to a session.

#include "domain/session_record.h"
#include "store/store.h"

namespace smart_tests {

// Does nothing if the session already has an attachment with this name and text.
void save_attachment(Store store, RowId session, const Attachment& attachment);
std::vector<Attachment> attachments_of(Store store, RowId session);

// The names and the index both follow the order of `attachments_of`.
std::vector<std::string> attachment_names(Store store, RowId session);
std::optional<std::string> attachment_text(Store store, RowId session, std::int64_t index);

}  // namespace smart_tests
